#include "cli/pipeline/supervised.h"

#include "cli/pipeline/run.h"
#include "plots/supervised/supervised.h"

#include <math.h>

/* The run's target and split, for the steps after training. They lie in the job's arena. */
static struct {
    esf_target target;
    esf_row_use *uses;
    size_t held_out;
} kept;

static esf_status keep_target(cli_job *job) {
    esf_arena *arena = &job->arena;
    esf_target *target = NULL;
    ESF_TRY(esf_target_from_table(job->target.table, job->target.index, job->plan.goal, &target));
    kept.target = (esf_target){job->target.name, target->rows, .classes = target->classes};
    if (target->values)
        kept.target.values = esf_arena_copy(arena, target->values, target->rows, sizeof(double));
    else
        kept.target.class_of_row =
            esf_arena_copy(arena, target->class_of_row, target->rows, sizeof(int32_t));
    esf_target_free(target);
    return esf_arena_status(arena);
}

esf_status cli_supervise(cli_job *job) {
    const esf_run run = cli_run_of(job);
    kept.uses = ESF_NEW(&job->arena, esf_row_use, esf_dataset_rows(job->dataset), 1);
    ESF_TRY(keep_target(job));
    ESF_TRY(esf_run_train(&run, job->options, job->dataset, &job->context, kept.uses, &job->model));
    for (size_t row = 0; row < kept.target.rows; row++)
        kept.held_out += kept.uses[row] == ESF_ROW_HELD_OUT;
    return ESF_OK;
}

void cli_blank_wild_targets(const cli_job *job, double *values) {
    for (size_t row = 0; row < kept.target.rows; row++)
        if (esf_row_has_wild_target(job->dataset, &kept.target, kept.uses, row))
            values[row] = NAN;
}

static esf_status write_held_out(const void *subject, FILE *stream) {
    const esf_row_use *uses = subject;
    fputs("row\n", stream);
    for (size_t row = 0; row < kept.target.rows; row++)
        if (uses[row] == ESF_ROW_HELD_OUT)
            fprintf(stream, "%zu\n", row);
    return ESF_OK;
}

esf_status cli_supervised_write(cli_job *job) {
    return kept.held_out ? cli_write_file(job, "held_out.csv", write_held_out, kept.uses) : ESF_OK;
}

esf_status cli_supervised_report(cli_job *job, plot_report *report, const plot_run *run) {
    const esf_context silent = {.isa = job->context.isa, .threads = job->context.threads};
    return plot_add_held_out(report, run->model, job->dataset, &kept.target, kept.uses, &silent);
}
