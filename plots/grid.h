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
void plot_add_grid(plot_report *report, const plot_chart_spec *spec, const plot_grid *grid);

#endif
