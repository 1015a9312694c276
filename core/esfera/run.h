/* Runs: the steps from a table to a model and its report, and what a user should be told on the
 * way. The command and the Python and R packages all take them, and so get the same model:
 *
 *     esf_run run = {.table = table};
 *     esf_options_plan(options, &plan);
 *     esf_run_scale(&run, &plan, context, &dataset);
 *     esf_run_train(&run, options, dataset, context, NULL, &model);
 */
#ifndef ESFERA_RUN_H
#define ESFERA_RUN_H

#include "options.h"

/* A column of the run's table, or of another with as many rows. */
typedef struct esf_known_column {
    const esf_table *table; /* NULL for none */
    size_t index;
} esf_known_column;

typedef enum esf_note_kind {
    ESF_NOTE_REMARK,
    ESF_NOTE_OMISSION, /* columns that may matter were left out unasked */
    ESF_NOTE_WARNING
} esf_note_kind;

/* Hears a line, on the calling thread. The text may quote cells, and lasts only for the call. */
typedef void esf_note_fn(void *user, esf_note_kind kind, const char *text);

/* All but the table may be left zero. The columns named here are not among a dataset's. */
typedef struct esf_run {
    const esf_table *table;
    esf_known_column target; /* to learn */
    esf_known_column truth;  /* only to score against */
    const char *name_column; /* names the rows */
    const double *weights;   /* one for each row */
    esf_note_fn *note;
    void *note_user;
} esf_run;

/* Makes the dataset and describes it. For fresh rows, the plan needs only a model's scaling. */
ESF_API esf_status esf_run_scale(const esf_run *run, const esf_run_plan *plan,
                                 const esf_context *context, esf_dataset **dataset);

/* Trains, and describes the target and the outcome. `uses` is NULL or has room for every row, and
 * is filled in for a supervised network. */
ESF_API esf_status esf_run_train(const esf_run *run, esf_options *options,
                                 const esf_dataset *dataset, const esf_context *context,
                                 esf_row_use *uses, esf_model **model);

/* The report on the run's rows, as report.h describes it. `uses` and `title` may be NULL. */
ESF_API esf_status esf_run_report(const esf_run *run, const esf_model *model,
                                  const esf_row_use *uses, const char *title,
                                  const esf_context *context, const char *path);

#endif
