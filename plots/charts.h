/* Sentences, charts and tables that suit many networks. Each adds nothing if the run lacks what it
 * shows. */
#ifndef ESF_PLOTS_CHARTS_H
#define ESF_PLOTS_CHARTS_H

#include "plots/columns.h"

/* Charts and tables that list classes stop after so many. */
#define PLOT_MOST_CLASSES 200

/* The rows that have a label, as a divisor: at least 1. */
static inline double plot_labelled_rows(const plot_run *run) {
    return (double)esf_max(run->rows - run->unlabelled_rows, 1);
}

static inline const char *plot_class_name(const plot_run *run, int32_t class_index) {
    return class_index < 0 ? "none" : run->class_names[class_index];
}

/* The range of at least one number, but for a few that lie far from the rest. It sorts them. */
void plot_bulk_range(double *numbers, size_t count, double *low, double *high);

/* The classes' sizes, the columns that part them, and the outliers. */
void plot_add_class_findings(plot_report *report, const plot_run *run);
/* For a network that was told how many classes to make. */
void plot_add_chosen_count_finding(plot_report *report, const plot_run *run);

/* The cards that a chart's spots need, unless the report has them. A row's is at its place in the
 * sample. There are none, and the answer is false, for very many units. */
void plot_add_row_cards(plot_report *report, const plot_run *run);
bool plot_add_unit_cards(plot_report *report, const plot_run *run);
void plot_add_class_cards(plot_report *report, const plot_run *run);
/* Spots for a chart with a line for each of the first classes, at y = 0, 1... */
void plot_add_class_bands(plot_report *report, const plot_run *run, plot_chart *chart,
                          size_t classes);

/* plane.csv, from x and y of each sampled row in a picture that spans so much. */
void plot_add_plane_file(plot_report *report, const plot_run *run, const double *places,
                         const double spans[2]);

/* The main picture, of the sample by class (else by unit), and its plane.csv. */
esf_status plot_add_rows(plot_report *report, const plot_run *run);
void plot_add_class_sizes(plot_report *report, const plot_run *run);
void plot_add_class_profiles(plot_report *report, const plot_run *run);
void plot_add_class_heat_map(plot_report *report, const plot_run *run);
void plot_add_sample_shares(plot_report *report, const plot_run *run);
/* Classes against the known ones. */
void plot_add_confusion(plot_report *report, const plot_run *run);
/* The rows' outlier scores, or else how far they lie from their prototypes. */
void plot_add_distances(plot_report *report, const plot_run *run);
/* Each class's size, what sets it apart, and its most typical rows. */
void plot_add_class_table(plot_report *report, const plot_run *run);
void plot_add_class_means(plot_report *report, const plot_run *run);
void plot_add_oddest_rows(plot_report *report, const plot_run *run);

/* All of those charts and tables: the report of a network that has none of its own. */
esf_status plot_add_common_charts(plot_report *report, const plot_run *run);

#endif
