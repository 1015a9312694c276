#include "core/networks/supervised/lessons.h"

#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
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
    WORK_FOR_THREADS = 1 << 22
};

/* Knowing nothing gives a loss near 1. */
static const double HOPELESS_LOSS = 1e3;

typedef struct {
    esf_trial trial;
    size_t index;
    esf_signals *signals; /* for each worker that scores rows */
    size_t workers;
    esf_curves curves;
    float *best_weights;
    size_t best_epoch;
    esf_score training, held_out;
} trial_record;

esf_status esf_trial_progress(const esf_trial *trial, size_t done) {
    const uint64_t rows = trial->course->examples.training.count;
    return esf_progress(trial->context, "train", trial->epoch * rows + done,
                        trial->course->training.epochs * rows);
}

double esf_trial_rate(const esf_trial *trial, size_t done) {
    const esf_training_options *training = &trial->course->training;
    const double epochs_done =
        (double)trial->epoch + (double)done / (double)trial->course->examples.training.count;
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
    const esf_layers *layers = &trial->course->layers;
    const esf_examples *examples = &trial->course->examples;
    const esf_signals *signals = &job->record->signals[task->worker];
    const size_t first = task->index * ESF_BLOCK_ROWS;
    const size_t count = esf_min(ESF_BLOCK_ROWS, job->rows.count - first);
    esf_fetch_inputs(layers, examples, job->rows.rows + first, count, job->rows.count - first,
                     signals, 0);
    esf_forward(layers, trial->weights, signals, 0, count);
    for (size_t i = 0; i < count; i++)
        trial->outcomes[first + i] = esf_output_errors(layers, examples, job->rows.rows[first + i],
                                                       esf_signal(signals, layers->count, i));
    return ESF_OK;
}

static esf_status score_rows(const trial_record *record, esf_row_list rows, esf_score *score) {
    esf_context context = *record->trial.context;
    const size_t work = rows.count * esf_weight_count(&record->trial.course->layers);
    context.threads = work < WORK_FOR_THREADS ? 1 : record->workers;
    scoring_job job = {record, rows};
    ESF_TRY(esf_parallel_for(&context, NULL, esf_divide_up(rows.count, ESF_BLOCK_ROWS), score_block,
                             &job));
    *score = esf_score_of(record->trial.outcomes, rows.count);
    return ESF_OK;
}

static esf_status begin_trial(trial_record *record) {
    esf_trial *trial = &record->trial;
    const esf_course *course = trial->course;
    const esf_row_list training = course->examples.training;
    const size_t weights = esf_weight_count(&course->layers);
    const size_t most_rows = esf_max(training.count, course->examples.held_out.count);
    esf_arena *arena = &trial->arena;
    trial->random = esf_random_stream(course->training.seed, "supervised", record->index);
    trial->weights = ESF_NEW(arena, float, weights, 1);
    trial->order = esf_arena_copy(arena, training.rows, training.count, sizeof(size_t));
    trial->outcomes = ESF_NEW(arena, esf_outcome, most_rows, 1);
    record->curves = esf_curves_create(course->training.epochs, arena);
    record->best_weights = course->training.patience ? ESF_NEW(arena, float, weights, 1) : NULL;
    record->workers = esf_worker_count(trial->context, esf_divide_up(most_rows, ESF_BLOCK_ROWS));
    record->signals = ESF_NEW(arena, esf_signals, record->workers, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t worker = 0; worker < record->workers; worker++)
        record->signals[worker] = esf_signals_create(&course->layers, ESF_BLOCK_ROWS, 0, arena);
    course->begin(trial);
    return esf_arena_status(arena);
}

static esf_status check_not_diverged(const esf_trial *trial, esf_score score) {
    bool finite = true;
    for (size_t i = 0; i < esf_weight_count(&trial->course->layers); i++)
        finite &= isfinite(trial->weights[i]) != 0;
    if (finite && score.loss < HOPELESS_LOSS)
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_DIVERGED,
                    "training diverged in epoch %zu; try a --rate well below %g",
                    trial->epoch + (trial->epoch < trial->course->training.epochs),
                    trial->course->training.rate);
}

static esf_status run_epoch(trial_record *record) {
    esf_trial *trial = &record->trial;
    const esf_examples *examples = &trial->course->examples;
    esf_random_shuffle(&trial->random, trial->order, examples->training.count);
    ESF_TRY(trial->course->run_epoch(trial));
    record->training = esf_score_of(trial->outcomes, examples->training.count);
    ESF_TRY(check_not_diverged(trial, record->training));
    ESF_TRY(score_rows(record, examples->held_out, &record->held_out));
    esf_curves_add(&record->curves, examples, record->training, record->held_out);
    trial->last_loss = record->training.loss;
    trial->epoch++;
    return ESF_OK;
}

static esf_status run_epochs(trial_record *record) {
    esf_trial *trial = &record->trial;
    const esf_training_options *training = &trial->course->training;
    const size_t weight_bytes = esf_weight_count(&trial->course->layers) * sizeof(float);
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
    const esf_row_list all = trial->course->examples.training;
    const esf_row_list sample = {trial->order, esf_min(all.count, MOST_TRAINING_ROWS_SCORED)};
    esf_random random = esf_random_stream(trial->course->training.seed, "scored rows", 0);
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
    const esf_course *course = trial->course;
    const esf_examples *examples = &course->examples;
    const esf_training_options *training = &course->training;
    ESF_TRY(esf_supervised_model(course->network, examples, training, model));
    esf_model_set_number(*model, ESF_SETTING, "epochs", (double)training->epochs);
    esf_model_set_number(*model, ESF_SETTING, "rate", training->rate);
    esf_model_set_text(*model, ESF_SETTING, "schedule",
                       training->constant_rate ? "constant" : "falling");
    esf_model_set_number(*model, ESF_FIGURE, "epochs_run", (double)trial->epoch);
    if (training->patience) {
        esf_model_set_number(*model, ESF_SETTING, "patience", (double)training->patience);
        esf_model_set_number(*model, ESF_FIGURE, "best_epoch", (double)record->best_epoch);
    }
    esf_curves_store(&record->curves, examples, *model);
    esf_set_score_figures(*model, "training", examples, scored_training_rows(trial),
                          record->training);
    esf_set_score_figures(*model, "held_out", examples, examples->held_out, record->held_out);
    course->describe(trial, *model);
    return esf_store_layers(&course->layers, trial->weights, examples, *model);
}

static esf_status attempt(const void *course, size_t index, const esf_context *context,
                          esf_attempt *result) {
    trial_record record = {.trial = {.course = course, .context = context}, .index = index};
    esf_status status = run_trial(&record);
    if (status == ESF_OK)
        status = make_model(&record, &result->model);
    result->training = record.training;
    result->held_out = record.held_out;
    esf_arena_free(&record.trial.arena);
    return status;
}

esf_status esf_teach(esf_course *course, const esf_context *context, esf_arena *arena,
                     esf_model **model) {
    const esf_examples *examples = &course->examples;
    esf_layers *layers = &course->layers;
    if (course->training.patience && examples->held_out.count == 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "early stopping needs held-out rows, and none of the %zu is held out; "
                        "set a share with --holdout",
                        examples->training.count);
    layers->width[0] = examples->columns;
    layers->width[layers->count] = esf_max(examples->classes, 1);
    esf_layers_arrange(layers, context->isa);
    if (esf_weight_count(layers) > MOST_WEIGHTS)
        return ESF_FAIL(ESF_ERROR_LIMIT, "the network would have %zu weights; the limit is %d",
                        esf_weight_count(layers), MOST_WEIGHTS);
    ESF_TRY(esf_choose_inputs(examples, layers, arena));
    return esf_best_attempt(examples, course->training.trials, attempt, course, context, model);
}
