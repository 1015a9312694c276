#include "cli/pipeline/labelling.h"

#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/results/label_arrays.h"

enum {
    /* Enough to repay preparing a codebook, in a few megabytes. */
    BLOCK_ROWS = 1 << 18
};

static const cli_column *known_column(const cli_job *job) {
    return job->truth.table ? &job->truth : &job->target;
}

static esf_status load_row_names(cli_labelling *labelling) {
    const cli_job *job = labelling->job;
    size_t column;
    ESF_TRY(esf_table_find_column(job->table, job->row_name_column, &column));
    esf_categories_free(&labelling->row_names);
    return esf_table_categories(job->table, column, &labelling->row_names);
}

static esf_status collect(const cli_labelling *labelling, size_t first, size_t count) {
    cli_job *job = labelling->job;
    const cli_scores *scores = &labelling->scores;
    const plot_block block = {.dataset = job->dataset,
                              .first = first,
                              .count = count,
                              .labels = labelling->block,
                              .known_name = known_column(job)->name,
                              .known_classes = scores->pairs ? &scores->classes : NULL,
                              .known_values = scores->values,
                              .row_names = job->row_name_column ? &labelling->row_names : NULL};
    cli_enter_phase(job, CLI_PHASE_REPORT);
    return plot_collector_add(labelling->collector, &block);
}

static esf_status start(cli_labelling *labelling, FILE *stream) {
    cli_job *job = labelling->job;
    labelling->block = esf_labels_new(&job->arena, esf_model_outputs(job->model), BLOCK_ROWS);
    ESF_TRY(esf_arena_status(&job->arena));
    if (!cli_shared.no_report)
        ESF_TRY(plot_collector_create(job->model, &labelling->collector));
    return esf_labels_write_header(job->model, stream);
}

typedef struct {
    const esf_context *context;
    size_t first, count, total;
} block_progress;

/* Turns the progress within a block into that of all the rows. */
static bool show_block_progress(void *user, const char *phase, uint64_t done, uint64_t total) {
    const block_progress *block = user;
    (void)phase;
    return esf_progress(block->context, "label",
                        block->first + block->count * done / esf_max(total, 1),
                        block->total) == ESF_OK;
}

static esf_status label_block(cli_labelling *labelling, size_t first, size_t count, FILE *stream) {
    cli_job *job = labelling->job;
    block_progress progress = {&job->context, labelling->rows_done, count,
                               labelling->streamed ? 0 : job->rows};
    const esf_context context = {.isa = job->context.isa,
                                 .threads = job->context.threads,
                                 .progress = show_block_progress,
                                 .progress_user = &progress};
    cli_enter_phase(job, CLI_PHASE_LABEL);
    ESF_TRY(esf_predict(job->model, job->dataset, first, count, &context, &labelling->block));
    ESF_TRY(cli_scores_add(&labelling->scores, &labelling->block, first, count));
    if (labelling->collector)
        ESF_TRY(collect(labelling, first, count));
    cli_enter_phase(job, CLI_PHASE_WRITE);
    ESF_TRY(esf_labels_write(job->model, &labelling->block, labelling->rows_done, count, &context,
                             stream));
    labelling->rows_done += count;
    return esf_progress(&context, "label", 1, 1);
}

esf_status cli_label_dataset(cli_labelling *labelling, FILE *stream) {
    cli_job *job = labelling->job;
    cli_enter_phase(job, CLI_PHASE_LABEL);
    if (known_column(job)->table)
        ESF_TRY(cli_scores_load(&labelling->scores, job->model, known_column(job)));
    if (labelling->rows_done == 0)
        ESF_TRY(start(labelling, stream));
    if (labelling->collector && job->row_name_column)
        ESF_TRY(load_row_names(labelling));
    const size_t rows = esf_dataset_rows(job->dataset);
    for (size_t first = 0; first < rows; first += BLOCK_ROWS)
        ESF_TRY(label_block(labelling, first, esf_min(BLOCK_ROWS, rows - first), stream));
    return ESF_OK;
}

esf_status cli_score_labels(cli_labelling *labelling) {
    cli_enter_phase(labelling->job, CLI_PHASE_LABEL);
    return cli_scores_finish(&labelling->scores, labelling->job);
}

esf_status cli_report_labels(cli_labelling *labelling) {
    cli_job *job = labelling->job;
    if (!labelling->collector)
        return ESF_OK;
    cli_enter_phase(job, CLI_PHASE_REPORT);
    const plot_run *run = plot_collector_finish(labelling->collector);
    const plot_heading heading = {.command = job->command->name,
                                  .data_name = job->data_path,
                                  .facts = job->facts,
                                  .fact_count = job->fact_count};
    plot_report *report = NULL;
    esf_status status = plot_run_report(run, &heading, &report);
    if (status == ESF_OK && job->command->report)
        status = job->command->report(job, report, run);
    if (status == ESF_OK)
        status = cli_write_report(job, report);
    plot_report_free(report);
    return status;
}

void cli_labelling_free(cli_labelling *labelling) {
    plot_collector_free(labelling->collector);
    esf_categories_free(&labelling->row_names);
    cli_scores_free(&labelling->scores);
}
