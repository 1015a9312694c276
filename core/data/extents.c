/* Each column's extremes and its count of missing cells. */
#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/team.h"
#include "core/data/pass.h"
#include "core/data/statistics.h"

#include <math.h>
#include <string.h>

typedef struct {
    esf_pass pass;
    double *low, *high, *missing;
} extent_job;

static esf_status extend_by_block(void *argument, const esf_task *task) {
    const extent_job *job = argument;
    const esf_matrix *matrix = job->pass.matrix;
    if (!esf_owns_block(matrix, job->pass.context, task->index))
        return ESF_OK;
    const size_t end = esf_block_start(matrix, task->index + 1);
    esf_tile tile;
    esf_tile_start(&tile, esf_block_start(matrix, task->index));
    while (esf_tile_next(&tile, matrix, end, job->pass.kernels)) {
        const size_t at = task->worker * job->pass.stride + tile.column;
        job->pass.kernels->extend(tile.cells, tile.count, job->low + at, job->high + at,
                                  job->missing + at);
    }
    return ESF_OK;
}

static esf_column_statistics combine_extents(const extent_job *job, size_t column) {
    esf_column_statistics total = {.low = INFINITY, .high = -INFINITY};
    for (size_t worker = 0; worker < job->pass.workers; worker++) {
        for (size_t p = column; p < job->pass.period; p += job->pass.matrix->columns) {
            const size_t at = worker * job->pass.stride + p;
            /* Adding 0 turns -0 into 0: which of the two came first must not matter. */
            total.low = job->low[at] < total.low ? job->low[at] + 0.0 : total.low;
            total.high = job->high[at] > total.high ? job->high[at] + 0.0 : total.high;
            total.missing += (size_t)job->missing[at];
        }
    }
    return total;
}

/* Doubles compare as these integers do, and the change undoes itself. */
static int64_t ordered_bits(int64_t bits) {
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

static int64_t key_of(double number) {
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return ordered_bits(bits);
}

static double number_of(int64_t key) {
    const int64_t bits = ordered_bits(key);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static esf_status measure_extents(extent_job *job, esf_arena *arena,
                                  esf_column_statistics *columns) {
    const esf_context *context = job->pass.context;
    const size_t d = job->pass.matrix->columns;
    int64_t *extremes = ESF_NEW(arena, int64_t, d, 2);
    int64_t *missing = ESF_NEW(arena, int64_t, d, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t at = 0; at < job->pass.workers * job->pass.stride; at++) {
        job->low[at] = INFINITY;
        job->high[at] = -INFINITY;
    }
    ESF_TRY(esf_parallel_for(context, "check", job->pass.blocks, extend_by_block, job));
    for (size_t j = 0; j < d; j++) {
        const esf_column_statistics own = combine_extents(job, j);
        extremes[j] = key_of(-own.low);
        extremes[d + j] = key_of(own.high);
        missing[j] = (int64_t)own.missing;
    }
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_MAX, extremes, 2 * d));
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, missing, d));
    for (size_t j = 0; j < d; j++)
        columns[j] = (esf_column_statistics){.low = -number_of(extremes[j]),
                                             .high = number_of(extremes[d + j]),
                                             .missing = (size_t)missing[j]};
    return ESF_OK;
}

esf_status esf_measure_extents(const esf_matrix *matrix, const esf_context *context,
                               esf_column_statistics *columns) {
    esf_arena arena = {0};
    extent_job job = {.pass = esf_plan_pass(matrix, context)};
    job.low = ESF_NEW(&arena, double, job.pass.workers, job.pass.stride);
    job.high = ESF_NEW(&arena, double, job.pass.workers, job.pass.stride);
    job.missing = ESF_NEW(&arena, double, job.pass.workers, job.pass.stride);
    const esf_status status = measure_extents(&job, &arena, columns);
    esf_arena_free(&arena);
    return status;
}
