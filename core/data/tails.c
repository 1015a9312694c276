#include "core/data/tails.h"

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/team.h"
#include "core/data/pass.h"

#include <float.h>
#include <string.h>

enum {
    BIN_SHIFT = DBL_MANT_DIG - 1 - 3,
    /* A tail's maxima: the bits of each bin's farthest distance, those of its nearest turned upside
     * down, and 1 more than the last row in each slot. All start at 0. */
    FARTHEST = 0,
    NEAREST = ESF_TAIL_BINS,
    SLOTS = 2 * ESF_TAIL_BINS,
    MAXIMA = SLOTS + ESF_TAIL_SLOTS
};

typedef struct {
    esf_pass pass;
    const esf_tail *tails;
    size_t count;
    double *low, *high;       /* the cells between them are in no tail */
    size_t *tail_of_column;   /* where there is one */
    int64_t *counts, *maxima; /* [worker][tail] */
} tail_job;

typedef struct {
    const tail_job *job;
    size_t worker;
} tail_visitor;

/* Positive doubles rise as their bits do, and by equal steps in each doubling. */
static int64_t bits_of(double distance) {
    int64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return bits;
}

static double distance_of(int64_t bits) {
    double distance;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

static void raise_to(int64_t *maximum, int64_t value) {
    *maximum = value > *maximum ? value : *maximum;
}

static void add_cell(void *argument, size_t row, size_t column, double cell) {
    const tail_visitor *visitor = argument;
    const tail_job *job = visitor->job;
    const size_t t = job->tail_of_column[column], own = visitor->worker * job->count + t;
    const double distance = esf_half_distance(cell, job->tails[t].centre);
    if (!(distance > job->tails[t].start))
        return;
    const int64_t bits = bits_of(distance);
    const size_t bin =
        esf_min((size_t)(bits - bits_of(job->tails[t].start)) >> BIN_SHIFT, ESF_TAIL_BINS - 1);
    int64_t *maxima = job->maxima + own * MAXIMA;
    job->counts[own * ESF_TAIL_BINS + bin]++;
    raise_to(&maxima[FARTHEST + bin], bits);
    raise_to(&maxima[NEAREST + bin], INT64_MAX - bits);
    raise_to(&maxima[SLOTS + row % ESF_TAIL_SLOTS], (int64_t)row + 1);
}

static esf_status add_block(void *argument, const esf_task *task) {
    const tail_job *job = argument;
    esf_visit_outside(&job->pass, task->index, job->low, job->high, add_cell,
                      &(tail_visitor){job, task->worker});
    return ESF_OK;
}

static void set_bounds(const tail_job *job) {
    const size_t d = job->pass.matrix->columns;
    for (size_t j = 0; j < d; j++) {
        job->low[j] = -INFINITY;
        job->high[j] = INFINITY;
    }
    for (size_t t = 0; t < job->count; t++) {
        const esf_tail *tail = &job->tails[t];
        job->low[tail->column] = tail->centre - 2 * tail->start;
        job->high[tail->column] = tail->centre + 2 * tail->start;
        job->tail_of_column[tail->column] = t;
    }
    esf_tile_repeat(job->low, d);
    esf_tile_repeat(job->high, d);
}

static void finish_tail(const int64_t *counts, const int64_t *maxima, esf_tail *tail) {
    for (size_t bin = 0; bin < ESF_TAIL_BINS; bin++) {
        tail->count[bin] = (size_t)counts[bin];
        tail->farthest[bin] = distance_of(maxima[FARTHEST + bin]);
        tail->nearest[bin] = distance_of(INT64_MAX - maxima[NEAREST + bin]);
    }
    tail->sampled = 0;
    for (size_t slot = 0; slot < ESF_TAIL_SLOTS; slot++)
        if (maxima[SLOTS + slot] > 0)
            tail->rows[tail->sampled++] = (size_t)maxima[SLOTS + slot] - 1;
}

static esf_status measure_tails(tail_job *job, esf_tail *tails) {
    const esf_context *context = job->pass.context;
    const size_t counts = job->count * ESF_TAIL_BINS, maxima = job->count * MAXIMA;
    set_bounds(job);
    ESF_TRY(esf_parallel_for(context, "check", job->pass.blocks, add_block, job));
    for (size_t worker = 1; worker < job->pass.workers; worker++) {
        for (size_t i = 0; i < counts; i++)
            job->counts[i] += job->counts[worker * counts + i];
        for (size_t i = 0; i < maxima; i++)
            raise_to(&job->maxima[i], job->maxima[worker * maxima + i]);
    }
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, job->counts, counts));
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_MAX, job->maxima, maxima));
    for (size_t t = 0; t < job->count; t++)
        finish_tail(job->counts + t * ESF_TAIL_BINS, job->maxima + t * MAXIMA, &tails[t]);
    return ESF_OK;
}

esf_status esf_measure_tails(const esf_matrix *matrix, const esf_context *context, esf_tail *tails,
                             size_t count) {
    if (count == 0)
        return ESF_OK;
    esf_arena arena = {0};
    tail_job job = {esf_plan_pass(matrix, context), tails, .count = count};
    job.low = ESF_NEW(&arena, double, job.pass.period, 1);
    job.high = ESF_NEW(&arena, double, job.pass.period, 1);
    job.tail_of_column = ESF_NEW(&arena, size_t, matrix->columns, 1);
    job.counts = ESF_NEW(&arena, int64_t, job.pass.workers * count, ESF_TAIL_BINS);
    job.maxima = ESF_NEW(&arena, int64_t, job.pass.workers * count, MAXIMA);
    const esf_status status = arena.failed ? ESF_ERROR_MEMORY : measure_tails(&job, tails);
    esf_arena_free(&arena);
    return status;
}
