#include "cli/pipeline/supervised.h"

#include "plots/supervised/supervised.h"

#include <string.h>

/* The run's target and split, for the steps after training. They lie in the job's arena. */
static struct {
    esf_target target;
    esf_row_use *uses;
    size_t held_out;
} kept;

static esf_status keep_split(cli_job *job, const esf_target *target) {
    esf_arena *arena = &job->arena;
    kept.target = (esf_target){job->target.name, target->rows, .classes = target->classes};
    if (target->values)
        kept.target.values = esf_arena_copy(arena, target->values, target->rows, sizeof(double));
    else
        kept.target.class_of_row =
            esf_arena_copy(arena, target->class_of_row, target->rows, sizeof(int32_t));
    kept.uses = ESF_NEW(arena, esf_row_use, target->rows, 1);
    ESF_TRY(esf_arena_status(arena));
    return esf_split_rows(job->dataset, target, &job->plan.training, kept.uses);
}

static void describe_split(cli_job *job, const esf_target *target) {
    esf_arena *arena = &job->arena;
    size_t counts[ESF_ROW_HELD_OUT + 1] = {0};
    for (size_t row = 0; row < target->rows; row++)
        counts[kept.uses[row]]++;
    kept.held_out = counts[ESF_ROW_HELD_OUT];
    if (target->values)
        cli_say("Target: %s, as numbers (--task classify takes them as classes)", job->target.name);
    else
        cli_say("Target: %s, with %zu classes: %s", job->target.name, target->classes,
                cli_list(arena, target->class_names, target->classes));
    if (counts[ESF_ROW_UNUSED])
        cli_say("Not learning from %s without a target, cells or weight, or with a wild cell",
                cli_amount(arena, counts[ESF_ROW_UNUSED], "row"));
    if (kept.held_out)
        cli_say("Learning from %s, and holding out %s for the score",
                cli_amount(arena, counts[ESF_ROW_TRAINING], "row"),
                cli_amount(arena, kept.held_out, "row"));
    else
        cli_say("Learning from all %s: with none held out, the scores are of rows already seen",
                cli_amount(arena, counts[ESF_ROW_TRAINING], "row"));
}

static void describe_outcome(const esf_model *model) {
    const esf_fact *converged = esf_model_fact(model, "converged");
    const esf_fact *epochs = esf_model_fact(model, "epochs_run");
    const esf_fact *best = esf_model_fact(model, "best_epoch");
    const esf_fact *empty = esf_model_fact(model, "empty_units");
    const esf_fact *restarts = esf_model_fact(model, "restarts");
    if (best)
        cli_say("Kept epoch %.0f of %.0f, which had the lowest held-out loss", best->number,
                epochs->number);
    if (converged && converged->number != 0)
        cli_say("Converged: epoch %.0f had no mistake", epochs->number);
    if (restarts)
        cli_say("The first run left a pattern in its errors; the model is from run %.0f",
                restarts->number + 1);
    if (empty && empty->number > 0)
        cli_say("Units that won no training row: %.0f; each answers as the nearest that did",
                empty->number);
    const esf_fact *facts;
    const size_t count = esf_model_facts(model, &facts);
    for (const esf_fact *fact = facts; fact < facts + count; fact++)
        if (esf_fact_is_warning(fact))
            cli_warn("%s", fact->text);
}

esf_status cli_supervise(cli_job *job) {
    esf_target *target = NULL;
    ESF_TRY(esf_target_from_table(job->target.table, job->target.index, job->plan.goal, &target));
    if (job->target_file && strcmp(target->name, "x1") == 0)
        target->name = NULL; /* the reader's stand-in, which may also name a column of the data */
    esf_status status = keep_split(job, target);
    if (status == ESF_OK) {
        describe_split(job, target);
        status = esf_train(job->options, job->dataset, target, &job->context, &job->model);
    }
    if (status == ESF_OK)
        describe_outcome(job->model);
    esf_target_free(target);
    return status;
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
