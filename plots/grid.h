/* A matrix drawn as shaded cells, with its first row at the top. */
#ifndef ESF_PLOTS_GRID_H
#define ESF_PLOTS_GRID_H

#include "plots/report.h"

typedef struct plot_grid {
    size_t rows, columns;
    const char *const *row_names, *const *column_names; /* thinned where they would collide */
    const char *row_label, *column_label, *shade_label;
    const double *shades;  /* row-major; NaN leaves a cell blank */
    double low, high;      /* of the shades' scale; a negative `low` makes it diverge */
    const double *numbers; /* written in the cells where there is room; may be NULL */
    size_t decimals;
} plot_grid;

/* The spec needs a file, but no script. */
plot_chart *plot_add_grid(plot_report *report, const plot_chart_spec *spec, const plot_grid *grid);

typedef struct plot_confusion {
    const uint64_t *counts; /* a row of `classes` for each known class */
    size_t classes;
    const size_t *order; /* of the known classes that are shown; NULL for the first ones */
    bool known_across;   /* whether they are the grid's columns, and not its rows */
    size_t most_at_half_width;
} plot_confusion;

/* The grid comes with its size, names and labels. Cells are shaded by their share of the known
 * class's rows, among which count those in classes that are not shown. */
plot_chart *plot_add_confusion_grid(plot_report *report, plot_chart_spec spec, plot_grid grid,
                                    const plot_confusion *confusion);

#endif
