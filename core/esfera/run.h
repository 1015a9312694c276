/* Runs: the steps from a table to a model, its labels and its report, and what a user should be
 * told on the way. The command and the Python and R packages all take them, and so agree:
 *
 *     esf_run run = {.table = table};
 *     esf_options_plan(options, &plan);
 *     esf_run_scale(&run, &plan, context, &dataset);
 *     esf_run_train(&run, options, dataset, context, NULL, &model);
 */
#ifndef ESFERA_RUN_H
#define ESFERA_RUN_H

#include "options.h"
#include "predictor.h"

typedef enum esf_note_kind {
    ESF_NOTE_REMARK,
    ESF_NOTE_OMISSION, /* columns that may matter were left out unasked */
    ESF_NOTE_WARNING   /* one that begins with a space belongs to the one before */
} esf_note_kind;

ESF_API const char *esf_note_kind_name(esf_note_kind kind);

/* Hears notes, a line each, on the calling thread. They may quote cells, and last for the call. */
typedef struct esf_listener {
    void (*hear)(void *user, esf_note_kind kind, const char *text);
    void *user;
} esf_listener;

/* A column of the run's table, or of another with as many rows. */
typedef struct esf_known_column {
    const esf_table *table; /* NULL for none */
    size_t index;
    const char *name; /* for notes; NULL for the column's own */
} esf_known_column;

/* All but the table may be left zero. The columns named here are not among a dataset's. */
typedef struct esf_run {
    const esf_table *table;
    esf_known_column target; /* to learn */
    esf_known_column truth;  /* only to score against */
    const char *name_column; /* names the rows */
    const double *weights;   /* one for each row */
    esf_listener listener;
} esf_run;

/* Reads files as the plan asks, and else as the data of its scaling was read. It takes all their
 * rows, unless the plan sets a limit. `label_column`, which may be NULL, keeps its spelling. */
ESF_API esf_status esf_run_read(const char *const *paths, size_t count, const esf_run_plan *plan,
                                const char *label_column, const esf_context *context,
                                esf_table **table);
/* What that means for a table over memory: see esf_table_set_missing. */
ESF_API esf_status esf_run_set_missing(esf_table *table, const esf_run_plan *plan);

/* Makes the dataset and describes it. For fresh rows, the plan needs only a model's scaling, and
 * only the findings are described. */
ESF_API esf_status esf_run_scale(const esf_run *run, const esf_run_plan *plan,
                                 const esf_context *context, esf_dataset **dataset);

/* Trains, and describes the target and the outcome. `uses` is NULL or has room for every row, and
 * is filled in for a supervised network. */
ESF_API esf_status esf_run_train(const esf_run *run, esf_options *options,
                                 const esf_dataset *dataset, const esf_context *context,
                                 esf_row_use *uses, esf_model **model);

/* Whether training left the row out for its wild target, which should then spoil no score either.
 */
ESF_API bool esf_row_has_wild_target(const esf_dataset *dataset, const esf_target *target,
                                     const esf_row_use *uses, size_t row);

/* A column of labels.csv that comes from the model. */
typedef struct esf_label_column {
    const char *name;
    const esf_output *output;
} esf_label_column;

#define ESF_MAX_LABEL_COLUMNS 32

/* In the file's order. Returns how many. They end with `inside` if the model looks for wild cells
 * and has no such output of its own. */
ESF_API size_t esf_label_columns(const esf_model *model,
                                 esf_label_column columns[ESF_MAX_LABEL_COLUMNS]);

/* Labels all the rows with the model's predictor, and fills in that `inside` too. */
ESF_API esf_status esf_run_label(const esf_model *model, const esf_predictor *predictor,
                                 const esf_dataset *dataset, const esf_context *context,
                                 const esf_labels *labels);

/* The report on the run's rows, as report.h describes it. `uses` and `title` may be NULL. */
ESF_API esf_status esf_run_report(const esf_run *run, const esf_model *model,
                                  const esf_row_use *uses, const char *title,
                                  const esf_context *context, const char *path);

/* The notes of esf_run_scale, for a front end that reads in batches. */

/* The columns, their scaling, and known labels that look like twins. */
ESF_API esf_status esf_describe_dataset(const esf_run *run, const esf_run_plan *plan,
                                        const esf_dataset *dataset);
/* Of that, a line for the categories and one for the transforms, where there are any. */
ESF_API esf_status esf_describe_features(const esf_listener *listener, const esf_scaling *scaling);
/* Missing, wild and unseen cells, in rows that are learnt from or else only labelled. */
ESF_API esf_status esf_describe_findings(const esf_listener *listener, const esf_findings *found,
                                         bool learning);

/* The column's reason, or "the target" or "the truth". */
ESF_API const char *esf_left_out_reason(const esf_run *run, const esf_left_out *column);

#endif
