/* The report on a model's labels. A collector sees them block by block, and copies what charts need
 * into memory that does not grow with the rows:
 *
 *     plot_collector_create(model, evaluation, &collector);
 *     for each block: plot_collector_add(collector, &block);
 *     plot_collector_finish(collector, &run);
 *     plot_run_report(run, &heading, &report);
 *     plot_end_run_report(report, run, &heading);
 *     plot_report_write(report, folder, &warning); */
#ifndef ESF_PLOTS_RUN_H
#define ESF_PLOTS_RUN_H

#include "core/esfera/evaluation.h"
#include "core/esfera/files.h"
#include "plots/report.h"

enum {
    PLOT_MOST_ODD_ROWS = 12,
    PLOT_MOST_TEXT_COLUMNS = 4,
    PLOT_MOST_LEFT_OUT = 8,
    PLOT_MOST_FILES = 200
};

/* Labelled rows. Blocks come in the file's order, and each may have a dataset of its own. */
typedef struct plot_block {
    const esf_dataset *dataset;
    size_t first, count; /* within the dataset */
    esf_labels labels;   /* every output of the model, starting at row `first` */
    /* Each may be NULL, and is indexed like the whole dataset. */
    const esf_target *known; /* the evaluation's latest table */
    const esf_categories *row_names;
    const char *name_column; /* names the rows instead; with neither, the dataset's own does */
} plot_block;

/* All the rows of a small table. Of a large one, a few thousand spread evenly, some more of
 * each class that would hardly show among those, and the oddest. It does not depend on the blocks'
 * sizes. */
typedef struct plot_sample {
    size_t count;
    size_t even_count;   /* the first so many are the even part: use only those for statistics */
    const size_t *index; /* of each in the file */
    const float *rows;   /* scaled; a missing cell is NaN */
    esf_labels labels;   /* NULL where the model has no such output */
    /* These three are NULL if the blocks had none. */
    const int32_t *known_class; /* an index into known_names, or ESF_NO_CLASS */
    const double *known_value;
    const char *const *row_names;
    const char *const *texts;      /* rows by the run's text columns */
    const char *const *wild_cells; /* words for a row's wild cell, or "" */
    /* The whole table's, oddest first: wild rows, then by `outlier`, or else by distance. */
    size_t odd_count, oddest[PLOT_MOST_ODD_ROWS];
} plot_sample;

/* Rows without a label are counted in `rows` and `unlabelled_rows`, and nowhere else. */
typedef struct plot_run {
    const esf_model *model;
    size_t rows, unlabelled_rows, columns;
    size_t wild_rows; /* are counted by class and unit, but not measured, and sampled only as odd */
    size_t incomplete_rows, noise_rows;
    const char *const *column_names; /* with their transforms, as charts show them */
    size_t classes, units;           /* each may be 0 */
    const char *const *class_names;  /* the model's, or "0", "1"... */
    const uint64_t *class_rows, *unit_rows;
    const char *known_name; /* never NULL */
    size_t known_classes;   /* 0 if there are none, or too many to chart */
    const char *const *known_names;
    /* Rows at [known * classes + class] and [known * units + unit]; NULL where either is 0. */
    const uint64_t *confusion, *known_unit_rows;
    /* Classes by columns, scaled; NaN without a cell. Estimates, for a large table's classes. */
    const double *class_mean, *class_deviation;
    bool profiles_are_sampled;
    const double *unit_distance; /* the mean over each unit's rows; NaN without any */
    double mean_distance, largest_distance;
    uint64_t inside_rows, recognised_rows;
    plot_sample sample;
    bool names_were_given; /* and not found */
    /* The table's other columns, but for the names and the known labels; and those of text. */
    size_t left_out, text_columns;
    const char *left_out_names[PLOT_MOST_LEFT_OUT], *text_column_names[PLOT_MOST_TEXT_COLUMNS];
    /* 0 and NULL without classes or several files. At least the first PLOT_MOST_FILES are counted.
     */
    size_t files;
    const esf_file_counts *file_counts;
} plot_run;

typedef struct plot_collector plot_collector;

/* The model and the evaluation must outlive the collector; a block need not. The evaluation may be
 * NULL; else the caller adds the same blocks to it. */
esf_status plot_collector_create(const esf_model *model, const esf_evaluation *evaluation,
                                 plot_collector **collector);
esf_status plot_collector_add(plot_collector *collector, const plot_block *block);
/* Call it once. The result lasts as long as the collector. */
esf_status plot_collector_finish(plot_collector *collector, const plot_run **finished);
void plot_collector_free(plot_collector *collector);

typedef struct plot_heading {
    const char *command; /* "cluster", "predict"... */
    const char *title;
    const esf_fact *facts; /* beyond the model's own; an ESF_FIGURE becomes a key figure */
    size_t fact_count;
    const esf_context *context; /* may be NULL; see plot_report_heed */
} plot_heading;

/* The title, the findings, the key figures and the network's charts. */
esf_status plot_run_report(const plot_run *run, const plot_heading *heading, plot_report **report);
/* The tables of settings and training figures, which follow whatever the caller has added. */
void plot_end_run_report(plot_report *report, const plot_run *run, const plot_heading *heading);

/* plots/FOLDER/NAME_report.c defines plot_NAME_report, which registers it for the network NAME. It
 * adds that network's figures, charts and tables, for training and for `predict` alike. */
typedef esf_status plot_network_fn(plot_report *report, const plot_run *run);
#define ESF_ENTRY(name) plot_network_fn plot_##name##_report;
#include "registry/reports.h"
#undef ESF_ENTRY

#endif
