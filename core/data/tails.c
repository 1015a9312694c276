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
    int64_t *counts, *maxima; /* [worker][tail] */
} tail_job;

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

static void add_tile(const tail_job *job, const esf_tile *tile, size_t t, size_t worker) {
    const esf_tail *tail = &job->tails[t];
    int64_t *counts = job->counts + (worker * job->count + t) * ESF_TAIL_BINS;
    int64_t *maxima = job->maxima + (worker * job->count + t) * MAXIMA;
    const double *cells = tile->cells + (tail->column - tile->column);
    const double centre = tail->centre, start = tail->start;
    for (size_t i = 0; i < tile->rows; i++) {
        const double distance = esf_half_distance(cells[i * tile->columns], centre);
        if (!(distance > start))
            continue;
        const int64_t bits = bits_of(distance);
        const size_t bin = esf_min((size_t)(bits - bits_of(start)) >> BIN_SHIFT, ESF_TAIL_BINS - 1);
        counts[bin]++;
        raise_to(&maxima[FARTHEST + bin], bits);
        raise_to(&maxima[NEAREST + bin], INT64_MAX - bits);
        raise_to(&maxima[SLOTS + (tile->row + i) % ESF_TAIL_SLOTS], (int64_t)(tile->row + i + 1));
    }
}

static esf_status add_block(void *argument, const esf_task *task) {
    const tail_job *job = argument;
    const esf_matrix *matrix = job->pass.matrix;
    if (!esf_owns_block(matrix, job->pass.context, task->index))
        return ESF_OK;
    const size_t end = esf_block_start(matrix, task->index + 1);
    esf_tile tile;
    esf_tile_start(&tile, esf_block_start(matrix, task->index));
    for (size_t t = 0; esf_tile_next(&tile, matrix, end, job->pass.kernels);)
        for (t = tile.column == 0 ? 0 : t;
             t < job->count && job->tails[t].column < tile.column + tile.columns; t++)
            add_tile(job, &tile, t, task->worker);
    return ESF_OK;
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
    job.counts = ESF_NEW(&arena, int64_t, job.pass.workers * count, ESF_TAIL_BINS);
    job.maxima = ESF_NEW(&arena, int64_t, job.pass.workers * count, MAXIMA);
    const esf_status status = arena.failed ? ESF_ERROR_MEMORY : measure_tails(&job, tails);
    esf_arena_free(&arena);
    return status;
}
