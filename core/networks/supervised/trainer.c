/* Stochastic gradient descent's outer loop. Each epoch shuffles the training rows, hands them to
 * the learning rule, and scores the held-out rows. */
#include "core/networks/supervised/trainer.h"

#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/model/model.h"
#include "core/networks/supervised/errors.h"
#include "core/networks/supervised/inputs.h"
#include "core/networks/supervised/layers_model.h"
#include "core/networks/supervised/trials.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_EPOCHS = 2,
    USUAL_EPOCHS = 20,
    AMPLE_ROWS_SHOWN = 4000000, /* over all epochs */
    MOST_EPOCHS = 2000,
    MOST_TRAINING_ROWS_SCORED = 10000,
    MOST_WEIGHTS = 1 << 28,
    /* Multiply-adds below which waking other threads costs more than it saves. */
    WORK_FOR_THREADS = 1 << 22,
    WORK_FOR_POLLING = 1 << 25
};

/* Knowing nothing gives a loss near 1. */
static const double HOPELESS_LOSS = 1e3;

typedef struct {
    esf_trial trial;
    size_t index;
    esf_activations *activations; /* for each worker that scores rows */
    size_t workers;
    esf_curves curves;
    float *best_weights;
    size_t best_epoch;
    esf_score training, held_out;
} trial_record;

esf_status esf_trial_progress(const esf_trial *trial, size_t done) {
    const uint64_t rows = trial->trainer->examples.training.count;
    return esf_progress(trial->context, "train", trial->epoch * rows + done,
                        trial->trainer->training.epochs * rows);
}

/* Only worker 0 runs on the thread that may call back. */
esf_status esf_trial_poll(const esf_trial *trial, const esf_task *task, size_t rows, size_t done) {
    const bool slow = rows * esf_weight_count(&trial->trainer->layers) >= WORK_FOR_POLLING;
    return slow && task->worker == 0 ? esf_trial_progress(trial, done) : ESF_OK;
}

double esf_trial_rate(const esf_trial *trial, size_t done) {
    const esf_training_options *training = &trial->trainer->training;
    const double epochs_done =
        (double)trial->epoch + (double)done / (double)trial->trainer->examples.training.count;
    return training->rate *
           (training->constant_rate ? 1 : 1 - epochs_done / (double)training->epochs);
}

size_t esf_usual_epochs(size_t rows, size_t batch, size_t updates) {
    const size_t for_updates = esf_divide_up(updates, esf_divide_up(rows, batch));
    const size_t for_rows = esf_min(esf_divide_up(AMPLE_ROWS_SHOWN, rows), USUAL_EPOCHS);
    return esf_clamp(esf_max(for_updates, for_rows), FEWEST_EPOCHS, MOST_EPOCHS);
}

typedef struct {
    const trial_record *record;
    esf_row_list rows;
} scoring_job;

static esf_status score_block(void *argument, const esf_task *task) {
    const scoring_job *job = argument;
    const esf_trial *trial = &job->record->trial;
    const esf_layers *layers = &trial->trainer->layers;
    const esf_examples *examples = &trial->trainer->examples;
    const esf_activations *activations = &job->record->activations[task->worker];
    const size_t first = task->index * ESF_BLOCK_ROWS;
    const size_t count = esf_min(ESF_BLOCK_ROWS, job->rows.count - first);
    esf_fetch_inputs(layers, examples, job->rows.rows + first, count, job->rows.count - first,
                     activations, 0);
    esf_forward(layers, trial->weights, activations, 0, count);
    for (size_t i = 0; i < count; i++)
        trial->outcomes[first + i] =
            esf_output_errors(layers, examples, job->rows.rows[first + i],
                              esf_activation(activations, layers->count, i));
    return esf_trial_poll(trial, task, job->rows.count, 0);
}

static esf_status score_rows(const trial_record *record, esf_row_list rows, esf_score *score) {
    esf_context context = *record->trial.context;
    const size_t work = rows.count * esf_weight_count(&record->trial.trainer->layers);
    context.threads = work < WORK_FOR_THREADS ? 1 : record->workers;
    scoring_job job = {record, rows};
    ESF_TRY(esf_parallel_for(&context, NULL, esf_divide_up(rows.count, ESF_BLOCK_ROWS), score_block,
                             &job));
    *score = esf_score_of(record->trial.outcomes, rows.count);
    return ESF_OK;
}

static esf_status begin_trial(trial_record *record) {
    esf_trial *trial = &record->trial;
    const esf_layer_trainer *trainer = trial->trainer;
    const esf_row_list training = trainer->examples.training;
    const size_t weights = esf_weight_count(&trainer->layers);
    const size_t most_rows = esf_max(training.count, trainer->examples.held_out.count);
    esf_arena *arena = &trial->arena;
    trial->random = esf_random_stream(trainer->training.seed, "supervised", record->index);
    trial->weights = ESF_NEW(arena, float, weights, 1);
    trial->order = esf_arena_copy(arena, training.rows, training.count, sizeof(size_t));
    trial->outcomes = ESF_NEW(arena, esf_outcome, most_rows, 1);
    record->curves = esf_curves_create(trainer->training.epochs, arena);
    record->best_weights = trainer->training.patience ? ESF_NEW(arena, float, weights, 1) : NULL;
    record->workers = esf_worker_count(trial->context, esf_divide_up(most_rows, ESF_BLOCK_ROWS));
    record->activations = ESF_NEW(arena, esf_activations, record->workers, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t worker = 0; worker < record->workers; worker++)
        record->activations[worker] =
            esf_activations_create(&trainer->layers, ESF_BLOCK_ROWS, 0, arena);
    trainer->begin(trial);
    return esf_arena_status(arena);
}

static esf_status check_not_diverged(const esf_trial *trial, esf_score score) {
    bool finite = true;
    for (size_t i = 0; i < esf_weight_count(&trial->trainer->layers); i++)
        finite &= isfinite(trial->weights[i]) != 0;
    if (finite && score.loss < HOPELESS_LOSS)
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_DIVERGED,
                    "training diverged in epoch %zu; try a `rate` well below %g",
                    trial->epoch + (trial->epoch < trial->trainer->training.epochs),
                    trial->trainer->training.rate);
}

static esf_status run_epoch(trial_record *record) {
    esf_trial *trial = &record->trial;
    const esf_examples *examples = &trial->trainer->examples;
    esf_random_shuffle(&trial->random, trial->order, examples->training.count);
    ESF_TRY(trial->trainer->run_epoch(trial));
    record->training = esf_score_of(trial->outcomes, examples->training.count);
    ESF_TRY(check_not_diverged(trial, record->training));
    trial->last_loss = record->training.loss;
    trial->epoch++;
    ESF_TRY(score_rows(record, examples->held_out, &record->held_out));
    esf_curves_add(&record->curves, examples, record->training, record->held_out);
    return ESF_OK;
}

static esf_status run_epochs(trial_record *record) {
    esf_trial *trial = &record->trial;
    const esf_training_options *training = &trial->trainer->training;
    const size_t weight_bytes = esf_weight_count(&trial->trainer->layers) * sizeof(float);
    esf_score best = {0, 0};
    while (trial->epoch < training->epochs && !trial->converged) {
        ESF_TRY(run_epoch(record));
        if (!training->patience)
            continue;
        if (trial->epoch == 1 || record->held_out.loss < best.loss) {
            best = record->held_out;
            record->best_epoch = trial->epoch;
            memcpy(record->best_weights, trial->weights, weight_bytes);
        } else if (trial->epoch - record->best_epoch >= training->patience) {
            break;
        }
    }
    if (training->patience) {
        record->held_out = best;
        trial->converged &= record->best_epoch == trial->epoch;
        memcpy(trial->weights, record->best_weights, weight_bytes);
    }
    return ESF_OK;
}

/* An even sample of a large table, for which another whole pass would buy nothing. */
static esf_row_list scored_training_rows(const esf_trial *trial) {
    const esf_row_list all = trial->trainer->examples.training;
    const esf_row_list sample = {trial->order, esf_min(all.count, MOST_TRAINING_ROWS_SCORED)};
    esf_random random = esf_random_stream(trial->trainer->training.seed, "scored rows", 0);
    esf_random_sample(&random, all.count, sample.count, sample.rows);
    for (size_t i = 0; i < sample.count; i++)
        sample.rows[i] = all.rows[sample.rows[i]];
    return sample;
}

static esf_status run_trial(trial_record *record) {
    ESF_TRY(begin_trial(record));
    ESF_TRY(run_epochs(record));
    ESF_TRY(score_rows(record, scored_training_rows(&record->trial), &record->training));
    return check_not_diverged(&record->trial, record->training);
}

static esf_status make_model(const trial_record *record, esf_model **model) {
    const esf_trial *trial = &record->trial;
    const esf_layer_trainer *trainer = trial->trainer;
    const esf_examples *examples = &trainer->examples;
    const esf_training_options *training = &trainer->training;
    ESF_TRY(esf_supervised_model(trainer->network, examples, training, model));
    esf_model_set_text(*model, ESF_SETTING, "schedule",
                       training->constant_rate ? "constant" : "falling");
    esf_model_set_number(*model, ESF_FIGURE, "epochs_run", (double)trial->epoch);
    if (training->patience)
        esf_model_set_number(*model, ESF_FIGURE, "best_epoch", (double)record->best_epoch);
    esf_curves_store(&record->curves, examples, *model);
    esf_set_score_figures(*model, "training", examples, scored_training_rows(trial),
                          record->training);
    esf_set_score_figures(*model, "held_out", examples, examples->held_out, record->held_out);
    trainer->describe(trial, *model);
    return esf_store_layers(&trainer->layers, trial->weights, examples, *model);
}

static esf_status train_trial(const void *trainer, size_t index, const esf_context *context,
                              esf_trial_result *result) {
    trial_record record = {.trial = {.trainer = trainer, .context = context}, .index = index};
    esf_status status = run_trial(&record);
    if (status == ESF_OK)
        status = make_model(&record, &result->model);
    result->training = record.training;
    result->held_out = record.held_out;
    esf_arena_free(&record.trial.arena);
    return status;
}

esf_status esf_train_layers(esf_layer_trainer *trainer, const esf_context *context,
                            esf_arena *arena, esf_model **model) {
    const esf_examples *examples = &trainer->examples;
    esf_layers *layers = &trainer->layers;
    if (trainer->training.patience && examples->held_out.count == 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "early stopping needs held-out rows, and none of the %zu is held out; "
                        "set a share with `holdout`",
                        examples->training.count);
    layers->width[0] = examples->columns;
    layers->width[layers->count] = esf_max(examples->classes, 1);
    esf_layers_arrange(layers, context->isa);
    if (esf_weight_count(layers) > MOST_WEIGHTS)
        return ESF_FAIL(ESF_ERROR_LIMIT, "the network would have %zu weights; the limit is %d",
                        esf_weight_count(layers), MOST_WEIGHTS);
    ESF_TRY(esf_choose_inputs(examples, layers, arena));
    return esf_best_trial(examples, trainer->training.trials, train_trial, trainer, context, model);
}
