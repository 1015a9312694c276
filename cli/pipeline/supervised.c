#include "cli/pipeline/supervised.h"

#include "plots/supervised/supervised.h"

#include <math.h>
#include <string.h>

enum {
    USUAL_PATIENCE = 10
};

cli_supervision cli_supervised;

/* The run's target and split, for the steps after training. They lie in the job's arena. */
static struct {
    esf_target target;
    esf_row_use *uses;
    size_t held_out;
} kept;

const cli_option cli_linear_options[] = {
    CLI_SUPERVISED_OPTIONS,
    {"rate", "R", "Learning rate, from 0.01 to 1; by default 1 for the Perceptron, 0.2 for Adaline",
     .real = &cli_supervised.training.rate, .least = 0.01, .most = 1},
    CLI_SCHEDULE_OPTIONS,
    {"threshold", "T", "Fix the units' threshold, which is otherwise learned",
     .real = &cli_supervised.threshold, .least = -INFINITY, .above_least = true},
    {0}};

/* Settings that are automatic unless given start at 0, for which --help shows no default. */
void cli_supervised_defaults(void) {
    cli_supervised = (cli_supervision){.training = {.trials = 1}};
}

esf_linear_options cli_linear_choices(const cli_job *job, const esf_training_options *training) {
    return (esf_linear_options){*training, cli_given(&job->arguments, "threshold"),
                                cli_supervised.threshold};
}

static esf_training_options chosen_training(const cli_job *job) {
    esf_training_options training = cli_supervised.training;
    training.seed = cli_shared.seed;
    if (!cli_given(&job->arguments, "holdout"))
        training.holdout = ESF_HOLDOUT_AUTO;
    if (cli_supervised.early_stopping && training.patience == 0)
        training.patience = USUAL_PATIENCE;
    return training;
}

static esf_status keep_split(cli_job *job, const esf_target *target,
                             const esf_training_options *training) {
    esf_arena *arena = &job->arena;
    kept.target = (esf_target){job->target.name, target->rows, .classes = target->classes};
    if (target->values)
        kept.target.values = esf_arena_copy(arena, target->values, target->rows, sizeof(double));
    else
        kept.target.class_of_row =
            esf_arena_copy(arena, target->class_of_row, target->rows, sizeof(int32_t));
    kept.uses = ESF_NEW(arena, esf_row_use, target->rows, 1);
    ESF_TRY(esf_arena_status(arena));
    return esf_split_rows(job->dataset, target, training, kept.uses);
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
        cli_say("Not learning from %s without a target or without cells",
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
    if (best)
        cli_say("Kept epoch %.0f of %.0f, which had the lowest held-out loss", best->number,
                epochs->number);
    if (converged && converged->number != 0)
        cli_say("Converged: epoch %.0f had no mistake", epochs->number);
    else if (converged && !best)
        cli_warn("the Perceptron did not converge in %.0f epochs. It cannot learn classes that are "
                 "not linearly separable, such as XOR; `esfera mlp` can%s",
                 epochs->number,
                 esf_model_fact(model, "threshold") ? ". A fixed --threshold can also be in the way"
                                                    : "");
    if (empty && empty->number > 0)
        cli_say("Units that won no training row: %.0f; each answers as the nearest that did",
                empty->number);
}

esf_status cli_supervise(cli_job *job, cli_learner *learn, esf_model **model) {
    const esf_training_options training = chosen_training(job);
    esf_target *target = NULL;
    ESF_TRY(
        esf_target_from_table(job->target.table, job->target.index, cli_supervised.goal, &target));
    if (job->target_file && strcmp(target->name, "x1") == 0)
        target->name = NULL; /* the reader's stand-in, which may also name a column of the data */
    esf_status status = keep_split(job, target, &training);
    if (status == ESF_OK) {
        describe_split(job, target);
        status = learn(job, target, &training, model);
    }
    if (status == ESF_OK)
        describe_outcome(*model);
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
