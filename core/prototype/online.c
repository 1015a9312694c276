#include "core/prototype/online.h"

#include "core/base/call.h"
#include "core/base/gaps.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/prototype/order.h"

#include <math.h>

enum {
    STAGES = 256,
    MEASURED_ROWS = 64,
    /* Rows fetched together, so that their cache misses overlap but they leave the codes cached. */
    FETCHED_CELLS = 1024,
    FETCHES_BETWEEN_REPORTS = 256
};

typedef struct {
    const esf_online_run *run;
    const esf_online_rule *rule;
    esf_online_layer online;
    size_t fetched_rows;
    size_t *row_numbers;
    float *rows;
    uint64_t step, steps, stage_end, fetches;
    double distance_sum, rows_learnt; /* in this epoch */
} trainer;

double esf_falling(double first, double last, double time) {
    return time <= 0 ? first : time >= 1 ? last : first * esf_pow(last / first, time);
}

esf_stage esf_stage_of_step(uint64_t step, uint64_t steps) {
    const uint64_t length = esf_divide_up(steps, STAGES);
    const uint64_t stage = step / length;
    const uint64_t last_stage = (steps - 1) / length;
    return (esf_stage){last_stage ? (double)stage / (double)last_stage : 1, (stage + 1) * length};
}

static void learn_fetched_rows(trainer *t, size_t count) {
    const esf_layer *layer = &t->online.layer;
    const esf_metric metric = t->run->tally->metric;
    for (size_t i = 0; i < count; i++, t->step++) {
        if (t->step == t->stage_end) {
            const esf_stage stage = esf_stage_of_step(t->step, t->steps);
            t->stage_end = stage.end;
            t->rule->begin_stage(t->rule->self, &t->online, stage.time);
        }
        esf_online_step step = {t->rows + i * layer->d, t->row_numbers[i], 0, 0};
        if (layer->gaps && esf_row_is_blank(step.row, layer->d))
            continue;
        float score;
        step.winner = t->online.kernels->find_winner(layer, step.row, &score);
        step.squared_gap = esf_squared_gap(score, metric);
        t->distance_sum += esf_shown_gap(step.squared_gap, metric);
        t->rows_learnt++;
        t->rule->learn(t->rule->self, &t->online, &step);
    }
}

static esf_status run_epoch(trainer *t, size_t epoch) {
    const esf_tally *tally = t->run->tally;
    const size_t n = esf_dataset_rows(tally->dataset);
    esf_row_order order = esf_row_order_of_epoch(n, t->run->seed, epoch);
    t->distance_sum = t->rows_learnt = 0;
    for (size_t done = 0; done < n; done += t->fetched_rows) {
        const size_t count = esf_min(n - done, t->fetched_rows);
        esf_row_order_take(&order, count, t->row_numbers);
        esf_dataset_gather(tally->dataset, t->row_numbers, count, t->rows);
        learn_fetched_rows(t, count);
        if (++t->fetches % FETCHES_BETWEEN_REPORTS == 0 || t->step == t->steps)
            ESF_TRY(esf_progress(tally->context, "train", t->step, t->steps));
    }
    t->run->epoch_error[epoch] = t->distance_sum / fmax(t->rows_learnt, 1);
    return ESF_OK;
}

/* From a few rows, spread evenly. */
static float choose_scale(const trainer *t) {
    const esf_tally *tally = t->run->tally;
    float largest = 0; /* gcc 12 for aarch64 crashes on a loop of fmax over floats */
    double squares = 0;
    for (size_t j = 0; j < tally->d; j++)
        largest = fmaxf(largest, fmaxf(-tally->low[j], tally->high[j]));
    for (size_t i = 0; i < t->run->units * tally->d; i++)
        largest = fmaxf(largest, fabsf(t->run->codes[i]));
    for (size_t i = 0; i < MEASURED_ROWS; i++) {
        const size_t row = i * esf_dataset_rows(tally->dataset) / MEASURED_ROWS;
        esf_dataset_gather(tally->dataset, &row, 1, t->rows);
        for (size_t j = 0; j < tally->d; j++)
            squares += isnan(t->rows[j]) ? 0 : (double)t->rows[j] * t->rows[j];
    }
    return esf_layer_scale(sqrt(squares / MEASURED_ROWS), largest);
}

static esf_status run_epochs(trainer *t) {
    const esf_online_run *run = t->run;
    const esf_online_layer *online = &t->online;
    const size_t d = online->layer.d;
    ESF_TRY(esf_check_code_range(run->codes, run->units * d));
    t->online.layer.scale = choose_scale(t);
    for (size_t unit = 0; unit < run->units; unit++)
        online->kernels->put(&online->layer, unit, run->codes + unit * d);
    t->step = t->stage_end = t->steps / run->epochs * run->resumable->first_epoch;
    for (size_t epoch = run->resumable->first_epoch; epoch < run->epochs; epoch++) {
        const bool last = epoch + 1 == run->epochs;
        ESF_TRY(run_epoch(t, epoch));
        if (!last && t->rule->between_epochs)
            ESF_TRY(t->rule->between_epochs(t->rule->self, online));
        for (size_t unit = 0; unit < run->units; unit++)
            online->kernels->get(&online->layer, unit, run->codes + unit * d);
        if (!last)
            ESF_TRY(esf_offer_checkpoint(run->resumable, epoch + 1));
    }
    return ESF_OK;
}

esf_status esf_train_online(const esf_online_run *run, const esf_online_rule *rule) {
    const esf_tally *tally = run->tally;
    const size_t d = tally->d;
    esf_arena arena = {0};
    trainer t = {.run = run, .rule = rule, .fetched_rows = esf_divide_up(FETCHED_CELLS, d)};
    t.steps = (uint64_t)esf_dataset_rows(tally->dataset) * run->epochs;
    t.online.kernels = ESF_KERNELS(esf_online_kernels, tally->context->isa);
    t.online.layer = (esf_layer){
        .units = run->units, .d = d, .dot = tally->metric == ESF_METRIC_DOT, .gaps = tally->gaps};
    t.online.layer.cells = ESF_NEW(&arena, float, esf_layer_floats(&t.online.layer), 1);
    t.online.code = ESF_NEW(&arena, float, d, 1);
    t.row_numbers = ESF_NEW(&arena, size_t, t.fetched_rows, 1);
    t.rows = ESF_NEW(&arena, float, t.fetched_rows, d);
    const esf_status status = arena.failed ? ESF_ERROR_MEMORY : run_epochs(&t);
    esf_arena_free(&arena);
    return status;
}
