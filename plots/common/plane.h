/* The sampled rows in a plane, and the part of it that the main picture shows. */
#ifndef ESF_PLOTS_COMMON_PLANE_H
#define ESF_PLOTS_COMMON_PLANE_H

#include "plots/run.h"

typedef enum plot_plane_kind {
    PLOT_PILES,      /* one column across, and its rows piled up */
    PLOT_COLUMNS,    /* two columns, in the data's units */
    PLOT_GEOGRAPHY,  /* longitude across and latitude up */
    PLOT_COMPONENTS, /* the first two principal components */
    PLOT_EMBEDDING
} plot_plane_kind;

typedef struct plot_plane {
    plot_plane_kind kind;
    size_t columns, shown[2];     /* all of a row's, and those on the axes */
    const float *mean, *axes;     /* of the components */
    double origin[2], stretch[2]; /* a place is origin + stretch * the scaled coordinate */
    const char *labels[2];
    double (*places)[2]; /* of the sample; NaN for a row that lacks an axis's cell */
} plot_plane;

/* The sample has at least one row. */
esf_status plot_plane_fit(plot_report *report, const plot_run *run, plot_plane *plane);
/* Where a scaled row lies, in any plane but an embedding. */
void plot_plane_place(const plot_plane *plane, const float *row, double place[2]);

typedef struct plot_window {
    double low[2], high[2];
    double pixels[2]; /* its size in the chart */
} plot_window;

/* Sets the ranges of a window that has its size. They leave out a few far rows, and keep shapes
 * where the axes have the same units. False if no row has a place. */
bool plot_window_fit(plot_report *report, const plot_plane *plane, size_t rows,
                     plot_window *window);

static inline double plot_pixels_a_unit(const plot_window *window, size_t axis) {
    return window->pixels[axis] / (window->high[axis] - window->low[axis]);
}

/* Moves a place that lies beyond the window to just inside its edge, and says whether it did. */
bool plot_window_confine(const plot_window *window, double place[2]);

#endif
