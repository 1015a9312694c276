/* Charts and tables that suit many networks. Each adds nothing if the run lacks what it shows. */
#ifndef ESF_PLOTS_CHARTS_H
#define ESF_PLOTS_CHARTS_H

#include "core/base/numbers.h"
#include "plots/run.h"

/* Charts and tables that list classes stop after so many. */
#define PLOT_MOST_CLASSES 100

/* A scaled value of a column, in the data's units but for any transform. */
static inline double plot_unscale(const plot_run *run, size_t column, double scaled) {
    const esf_scaling *scaling = esf_model_scaling(run->model);
    return scaled / scaling->factor[column] + scaling->offset[column];
}

/* The rows that have a label, as a divisor: at least 1. */
static inline double plot_labelled_rows(const plot_run *run) {
    return (double)esf_max(run->rows - run->unlabelled_rows, 1);
}

/* The `count` columns with the lowest keys, in the file's order. NULL on failure, as when the keys
 * are NULL. */
const size_t *plot_choose_columns(plot_report *report, const plot_run *run, const float *keys,
                                  size_t count);

/* A flat view of the rows: one or two columns in the data's units, or else the sample's two
 * principal components. */
typedef struct plot_plane {
    size_t columns;
    const float *mean, *axes;     /* NULL for one or two columns */
    double origin[2], stretch[2]; /* a place is origin + stretch * the scaled coordinate */
    const char *labels[2];
} plot_plane;

esf_status plot_plane_fit(plot_report *report, const plot_run *run, plot_plane *plane);
/* Where a scaled row lies. A missing cell counts as the mean, or gives NaN if it is an axis. */
void plot_plane_place(const plot_plane *plane, const float *row, double place[2]);

/* The sample by class (else by unit), with the model's prototypes and their spheres, if any. */
esf_status plot_add_rows(plot_report *report, const plot_run *run);
void plot_add_class_sizes(plot_report *report, const plot_run *run);
void plot_add_class_profiles(plot_report *report, const plot_run *run);
/* Classes against the known ones. */
void plot_add_confusion(plot_report *report, const plot_run *run);
/* How far rows lie from their prototypes. */
void plot_add_distances(plot_report *report, const plot_run *run);
/* Each class's size, commonest known class, and means. */
void plot_add_class_table(plot_report *report, const plot_run *run);

/* All of the above: the report of a network that has none of its own. */
esf_status plot_add_common_charts(plot_report *report, const plot_run *run);

#endif
