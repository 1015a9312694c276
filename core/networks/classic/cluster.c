/* Independent trials, of which the one that agrees best with the others becomes the model. */
#include "core/base/call.h"
#include "core/base/gaps.h"
#include "core/base/numbers.h"
#include "core/base/team.h"
#include "core/networks/classic/options.h"
#include "core/networks/classic/trial.h"
#include "core/networks/sphere/agreement.h"
#include "core/networks/sphere/model.h"
#include "core/prototype/scan.h"

enum {
    COMPARED_ROWS = 1024,
    ROUND_ROWS = 8192, /* long trials advance in rounds, after which they tell their progress */
    COUNTS_PER_CACHE_LINE = ESF_CACHE_LINE / sizeof(int64_t)
};

/* What is kept of a trial, in the dataset's scaled units. */
typedef struct {
    size_t neurons, classes_found;
    uint64_t births, prunings;
    /* The arrays come last, so that the numbers can be sent as they lie. */
    float *centres, *radius;
    int32_t *class_of_neuron;
} outcome;

typedef struct {
    const esf_classic_options *options;
    const esf_context *context;
    esf_arena arena;
    esf_ball ball;
    size_t compared;
    float *compared_rows; /* in the ball's units */
    int32_t *labels;      /* of those rows, by each trial */
    outcome *outcomes;
    esf_classic_trial *paused; /* between rounds; zeroed before the first and after the last */
    size_t shown;              /* rows, to each trial in the rounds so far */
} contest;

static esf_status check_options(const esf_classic_options *options) {
    if (options->classes > options->parameters.max_neurons)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "%zu classes need as many neurons, but `max_neurons` is %zu",
                        options->classes, options->parameters.max_neurons);
    return ESF_OK;
}

static void keep_outcome(const esf_ball *ball, const esf_classic_trial *trial, outcome *kept) {
    const esf_classic_layer *layer = &trial->layer;
    kept->neurons = layer->count;
    kept->classes_found = trial->groups.classes_found;
    kept->births = layer->births;
    kept->prunings = layer->prunings;
    esf_ball_restore(ball, layer->centres, layer->count, kept->centres);
    for (size_t i = 0; i < layer->count; i++) {
        kept->radius[i] = (float)(layer->neurons[i].radius * ball->radius);
        kept->class_of_neuron[i] = trial->groups.class_of_neuron[i];
    }
}

static esf_status finish_trial(const contest *job, const esf_task *task, esf_classic_trial *trial) {
    const esf_classic_options *options = job->options;
    const size_t columns = job->ball.columns;
    esf_groups_update(&trial->groups, &trial->layer, options->classes);
    keep_outcome(&job->ball, trial, &job->outcomes[task->index]);

    uint32_t winner[COMPARED_ROWS];
    ESF_TRY(esf_search(job->compared_rows, job->compared, trial->layer.centres, trial->layer.count,
                       columns, ESF_METRIC_EUCLIDEAN, task->context,
                       &(esf_matches){.winner = winner}));
    int32_t *labels = job->labels + task->index * job->compared;
    for (size_t i = 0; i < job->compared; i++)
        labels[i] = esf_row_is_blank(job->compared_rows + i * columns, columns)
                        ? ESF_NO_CLASS
                        : trial->groups.class_of_neuron[winner[i]];
    return ESF_OK;
}

static esf_status advance_trial(const contest *job, const esf_task *task,
                                esf_classic_trial *trial) {
    const esf_classic_options *options = job->options;
    const size_t left = options->iterations - job->shown;
    if (job->shown == 0)
        ESF_TRY(esf_trial_start(&job->ball, &options->parameters, options->seed, task->index,
                                task->context, trial));
    ESF_TRY(esf_trial_advance(trial, esf_min(left, ROUND_ROWS), task->context));
    if (left > ROUND_ROWS)
        return ESF_OK;
    ESF_TRY(finish_trial(job, task, trial));
    esf_trial_free(trial);
    *trial = (esf_classic_trial){0};
    return ESF_OK;
}

static esf_status run_round(void *argument, const esf_task *task) {
    const contest *job = argument;
    if (!esf_owns(job->context, task->index))
        return ESF_OK;
    /* On a copy, since neighbours in the array would share cache lines. */
    esf_classic_trial trial = job->paused[task->index];
    const esf_status status = advance_trial(job, task, &trial);
    job->paused[task->index] = trial;
    return status;
}

static esf_status run_trials(contest *job) {
    const size_t iterations = job->options->iterations;
    const size_t trials = job->options->trials;
    if (iterations <= ROUND_ROWS)
        return esf_parallel_for(job->context, "train", trials, run_round, job);
    while (job->shown < iterations) {
        ESF_TRY(esf_parallel_for(job->context, NULL, trials, run_round, job));
        job->shown += esf_min(iterations - job->shown, ROUND_ROWS);
        ESF_TRY(esf_progress(job->context, "train", job->shown, iterations));
    }
    return ESF_OK;
}

/* Gives every rank what each trial's owner kept of it. */
static esf_status pool_trials(const contest *job) {
    const size_t trials = job->options->trials;
    for (size_t trial = 0; trial < trials; trial++) {
        outcome *kept = &job->outcomes[trial];
        const size_t neurons = job->options->parameters.max_neurons;
        const struct {
            void *start;
            size_t bytes;
        } parts[] = {{kept, offsetof(outcome, centres)},
                     {kept->centres, neurons * job->ball.columns * sizeof *kept->centres},
                     {kept->radius, neurons * sizeof *kept->radius},
                     {kept->class_of_neuron, neurons * sizeof *kept->class_of_neuron}};
        for (size_t i = 0; i < ESF_COUNT_OF(parts); i++)
            ESF_TRY(esf_team_copy(job->context, esf_owner(job->context, trial), ESF_EVERY_RANK,
                                  parts[i].start, parts[i].bytes));
    }
    return esf_team_pool(job->context, job->labels, trials, job->compared * sizeof *job->labels);
}

static esf_status prepare(contest *job) {
    esf_arena *arena = &job->arena;
    const size_t rows = esf_dataset_rows(job->ball.dataset);
    const size_t trials = job->options->trials;
    const size_t neurons = job->options->parameters.max_neurons;
    job->compared = esf_min(rows, COMPARED_ROWS);
    job->compared_rows = ESF_NEW(arena, float, job->compared, job->ball.columns);
    job->labels = ESF_NEW(arena, int32_t, trials, job->compared);
    job->paused = ESF_NEW(arena, esf_classic_trial, trials, 1);
    job->outcomes = ESF_NEW(arena, outcome, trials, 1);
    for (size_t trial = 0; job->outcomes && trial < trials; trial++)
        job->outcomes[trial] =
            (outcome){.centres = ESF_NEW(arena, float, neurons, job->ball.columns),
                      .radius = ESF_NEW(arena, float, neurons, 1),
                      .class_of_neuron = ESF_NEW(arena, int32_t, neurons, 1)};
    ESF_TRY(esf_arena_status(arena));
    size_t indices[COMPARED_ROWS];
    esf_random random = esf_random_stream(job->options->seed, "classic agreement", 0);
    esf_random_sample(&random, rows, job->compared, indices);
    esf_ball_gather(&job->ball, indices, job->compared, job->compared_rows);
    return ESF_OK;
}

/* Among the trials with neurons enough for the classes that were asked for. */
static esf_status choose_trial(const contest *job, const float *agreement, size_t *chosen) {
    const size_t trials = job->options->trials;
    size_t most_neurons = 0;
    double best = 0;
    *chosen = trials;
    for (size_t trial = 0; trial < trials; trial++) {
        double total = 0;
        for (size_t other = 0; other < trials; other++)
            total += agreement[trial * trials + other];
        const size_t neurons = job->outcomes[trial].neurons;
        most_neurons = esf_max(most_neurons, neurons);
        if (neurons >= job->options->classes && (*chosen == trials || total > best)) {
            *chosen = trial;
            best = total;
        }
    }
    if (*chosen == trials)
        return ESF_FAIL(ESF_ERROR_INPUT, "cannot make %zu classes: no trial grew more than %zu %s",
                        job->options->classes, most_neurons,
                        most_neurons == 1 ? "neuron" : "neurons");
    return ESF_OK;
}

typedef struct {
    size_t stride; /* between two workers' counts, which share no cache line */
    int64_t *wins; /* by worker and neuron */
} tally;

static esf_status count_block(void *argument, const esf_scan_block *block) {
    const tally *counts = argument;
    int64_t *wins = counts->wins + block->task->worker * counts->stride;
    for (size_t i = 0; i < block->count; i++)
        if (block->matches.winner[i] != ESF_NO_UNIT)
            wins[block->matches.winner[i]]++;
    return ESF_OK;
}

/* Over all the rows, since classes are numbered by their size. */
static esf_status count_rows(contest *job, const outcome *kept, const esf_context *context,
                             uint32_t *rows) {
    const esf_dataset *dataset = job->ball.dataset;
    tally counts = {.stride = esf_round_up(kept->neurons, COUNTS_PER_CACHE_LINE)};
    counts.wins = ESF_NEW(&job->arena, int64_t, context->threads, counts.stride);
    ESF_TRY(esf_arena_status(&job->arena));
    const esf_scan scan = {.dataset = dataset,
                           .count = esf_dataset_rows(dataset),
                           .codes = kept->centres,
                           .units = kept->neurons,
                           .metric = ESF_METRIC_EUCLIDEAN,
                           .phase = "count",
                           .visit = count_block,
                           .job = &counts};
    ESF_TRY(esf_scan_share(&scan, context));
    for (size_t worker = 1; worker < context->threads; worker++)
        for (size_t neuron = 0; neuron < kept->neurons; neuron++)
            counts.wins[neuron] += counts.wins[worker * counts.stride + neuron];
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, counts.wins, kept->neurons));
    for (size_t neuron = 0; neuron < kept->neurons; neuron++)
        rows[neuron] = (uint32_t)esf_min((size_t)counts.wins[neuron], UINT32_MAX);
    return ESF_OK;
}

static void set_facts(const esf_classic_options *options, const outcome *kept, esf_model *model) {
    esf_model_set_text(model, ESF_SETTING, "mode", "classic");
    esf_save_settings(model, esf_classic_table, options);
    esf_model_set_number(model, ESF_FIGURE, "classes_found", (double)kept->classes_found);
    esf_model_set_number(model, ESF_FIGURE, "births", (double)kept->births);
    esf_model_set_number(model, ESF_FIGURE, "prunings", (double)kept->prunings);
}

static esf_status cluster(contest *job, const esf_dataset *dataset, const esf_context *context,
                          esf_model **model) {
    const size_t trials = job->options->trials;
    ESF_TRY(check_options(job->options));
    ESF_TRY(esf_ball_fit(dataset, context, &job->arena, &job->ball));
    float *agreement = ESF_NEW(&job->arena, float, trials, trials);
    uint32_t *rows = ESF_NEW(&job->arena, uint32_t, job->options->parameters.max_neurons, 1);
    ESF_TRY(prepare(job));
    ESF_TRY(run_trials(job));
    ESF_TRY(pool_trials(job));
    ESF_TRY(esf_trial_agreement(job->labels, trials, job->compared, context, agreement));
    size_t chosen;
    ESF_TRY(choose_trial(job, agreement, &chosen));
    const outcome *kept = &job->outcomes[chosen];
    ESF_TRY(count_rows(job, kept, context, rows));
    const esf_spheres spheres = {.count = kept->neurons,
                                 .codes = kept->centres,
                                 .radius = kept->radius,
                                 .unit_class = kept->class_of_neuron,
                                 .rows = rows,
                                 .trials = trials,
                                 .agreement = agreement};
    esf_model *made;
    ESF_TRY(esf_sphere_model_create(esf_dataset_scaling(dataset), &spheres, context, &made));
    set_facts(job->options, kept, made);
    return esf_model_finish(made, model);
}

esf_status esf_cluster_classic(const esf_dataset *dataset, const esf_classic_options *options,
                               const esf_context *context, esf_model **model) {
    const esf_classic_options defaults = esf_classic_defaults();
    options = options ? options : &defaults;
    ESF_TRY(esf_training_check(dataset, esf_classic_table, options, model));
    if (esf_dataset_weights(dataset))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the classic rules take no `weights`");
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    contest job = {.options = options, .context = &call.context};
    const esf_status status = cluster(&job, dataset, &call.context, model);
    for (size_t trial = 0; job.paused && trial < job.options->trials; trial++)
        esf_trial_free(&job.paused[trial]);
    esf_arena_free(&job.arena);
    return esf_call_end(&call, status);
}
