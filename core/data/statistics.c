#include "core/data/statistics.h"

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/team.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
    BLOCK_CELLS = 1 << 17,
    MIN_BLOCK_ROWS = 256,
    WORKER_GAP = 16 /* items between two workers' totals, which must not share a cache line */
};

/* Terms are below 2 and their squares below 4, so 2^62 rows fit in 127 bits at this resolution. */
#define FIXED_POINT_ONE 0x1p62
typedef __int128 fixed_point;

/* Ranks add fixed-point numbers in pieces, which leave room for the carries. */
enum {
    LIMB_BITS = 32,
    LIMBS = 4,
    COLUMN_LIMBS = 2 * LIMBS /* its sum, then its squares */
};

static size_t block_rows(const esf_matrix *matrix) {
    return esf_max(BLOCK_CELLS / matrix->columns, MIN_BLOCK_ROWS);
}

size_t esf_block_count(const esf_matrix *matrix) {
    return esf_divide_up(matrix->rows, block_rows(matrix));
}

size_t esf_block_start(const esf_matrix *matrix, size_t block) {
    return esf_min(block * block_rows(matrix), matrix->rows);
}

static bool owns_block(const esf_matrix *matrix, const esf_context *context, size_t block) {
    return esf_owns_row(context, matrix->rows, esf_block_start(matrix, block));
}

esf_status esf_find_cell(const esf_matrix *matrix, size_t column, esf_cell_test *test,
                         const void *subject, const esf_context *context, size_t *row) {
    size_t at = 0;
    for (size_t block = 0; at < matrix->rows; block++) {
        const size_t end = esf_block_start(matrix, block + 1);
        at = owns_block(matrix, context, block) ? at : end;
        while (at < end && !test(subject, column, esf_matrix_cell(matrix, at, column)))
            at++;
        if (at < end)
            break;
    }
    int64_t earliness = -(int64_t)at;
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_MAX, &earliness, 1));
    *row = (size_t)-earliness;
    return ESF_OK;
}

double esf_normalising_factor(double size) {
    if (!(size > 0))
        return 1;
    const int limit = DBL_MAX_EXP - 2, exponent = ilogb(size);
    return ldexp(1, exponent > limit ? -limit : exponent < -limit ? limit : -exponent);
}

typedef struct {
    const esf_matrix *matrix;
    const esf_context *context;
    const esf_scale_kernels *kernels;
    size_t blocks, workers;
    size_t period, stride; /* a worker's totals: how many, and how far apart from the next's */
} pass;

static pass plan_pass(const esf_matrix *matrix, const esf_context *context) {
    const size_t blocks = esf_block_count(matrix), period = esf_tile_period(matrix->columns);
    return (pass){matrix,
                  context,
                  ESF_KERNELS(esf_scale_kernels, context->isa),
                  blocks,
                  esf_worker_count(context, blocks),
                  period,
                  esf_round_up(period, WORKER_GAP) + WORKER_GAP};
}

typedef struct {
    pass pass;
    double *low, *high, *missing;
} extent_job;

static esf_status extend_by_block(void *argument, const esf_task *task) {
    const extent_job *job = argument;
    const esf_matrix *matrix = job->pass.matrix;
    if (!owns_block(matrix, job->pass.context, task->index))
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
    extent_job job = {.pass = plan_pass(matrix, context)};
    job.low = ESF_NEW(&arena, double, job.pass.workers, job.pass.stride);
    job.high = ESF_NEW(&arena, double, job.pass.workers, job.pass.stride);
    job.missing = ESF_NEW(&arena, double, job.pass.workers, job.pass.stride);
    const esf_status status = measure_extents(&job, &arena, columns);
    esf_arena_free(&arena);
    return status;
}

/* Moments are taken of (x - middle) * factor, which is below 2 whatever the size of x. */
typedef struct {
    pass pass;
    double *middle, *factor;
    double *sum, *squares;
    fixed_point *total_sum, *total_squares;
    int64_t *limbs;
} moment_job;

static fixed_point fold_column(const pass *plan, const double *totals, size_t column) {
    double total = 0;
    for (size_t p = column; p < plan->period; p += plan->matrix->columns)
        total += totals[p];
    return (fixed_point)(total * FIXED_POINT_ONE);
}

static esf_status add_block_moments(void *argument, const esf_task *task) {
    const moment_job *job = argument;
    const esf_matrix *matrix = job->pass.matrix;
    if (!owns_block(matrix, job->pass.context, task->index))
        return ESF_OK;
    const size_t end = esf_block_start(matrix, task->index + 1);
    const size_t own = task->worker * job->pass.stride;
    double *sum = memset(job->sum + own, 0, job->pass.period * sizeof *sum);
    double *squares = memset(job->squares + own, 0, job->pass.period * sizeof *squares);
    esf_tile tile;
    esf_tile_start(&tile, esf_block_start(matrix, task->index));
    while (esf_tile_next(&tile, matrix, end, job->pass.kernels))
        job->pass.kernels->add_moments(tile.cells, tile.count, job->middle + tile.column,
                                       job->factor + tile.column, sum + tile.column,
                                       squares + tile.column);
    for (size_t j = 0; j < matrix->columns; j++) {
        job->total_sum[own + j] += fold_column(&job->pass, sum, j);
        job->total_squares[own + j] += fold_column(&job->pass, squares, j);
    }
    return ESF_OK;
}

static void add_to_limbs(int64_t *limbs, fixed_point number) {
    for (size_t i = 0; i < LIMBS; i++)
        limbs[i] += (uint32_t)((unsigned __int128)number >> i * LIMB_BITS);
}

static fixed_point join_limbs(const int64_t *limbs) {
    unsigned __int128 number = 0;
    for (size_t i = 0; i < LIMBS; i++)
        number += (unsigned __int128)limbs[i] << i * LIMB_BITS;
    return (fixed_point)number;
}

static void finish_moments(const moment_job *job, size_t j, esf_column_statistics *column) {
    const fixed_point sum = join_limbs(job->limbs + j * COLUMN_LIMBS);
    const fixed_point squares = join_limbs(job->limbs + j * COLUMN_LIMBS + LIMBS);
    const double present = (double)esf_max(job->pass.matrix->rows - column->missing, 1);
    const double mean = (double)sum / FIXED_POINT_ONE / present;
    const double variance = (double)squares / FIXED_POINT_ONE / present - mean * mean;
    column->mean = job->middle[j] + mean / job->factor[j];
    column->deviation = variance > 0 ? sqrt(variance) / job->factor[j] : 0;
}

static esf_status measure_moments(moment_job *job, const esf_context *context,
                                  esf_column_statistics *columns) {
    const size_t d = job->pass.matrix->columns;
    for (size_t j = 0; j < d; j++) {
        const double half_range = esf_half_range(&columns[j]);
        job->middle[j] = columns[j].low <= columns[j].high ? columns[j].low + half_range : 0;
        job->factor[j] = esf_normalising_factor(half_range) / 2;
    }
    esf_tile_repeat(job->middle, d);
    esf_tile_repeat(job->factor, d);
    ESF_TRY(esf_parallel_for(context, "scale", job->pass.blocks, add_block_moments, job));
    for (size_t worker = 0; worker < job->pass.workers; worker++) {
        for (size_t j = 0, at = worker * job->pass.stride; j < d; j++, at++) {
            add_to_limbs(job->limbs + j * COLUMN_LIMBS, job->total_sum[at]);
            add_to_limbs(job->limbs + j * COLUMN_LIMBS + LIMBS, job->total_squares[at]);
        }
    }
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, job->limbs, d * COLUMN_LIMBS));
    for (size_t j = 0; j < d; j++)
        finish_moments(job, j, &columns[j]);
    return ESF_OK;
}

esf_status esf_measure_moments(const esf_matrix *matrix, const esf_context *context,
                               esf_column_statistics *columns) {
    esf_arena arena = {0};
    moment_job job = {.pass = plan_pass(matrix, context)};
    job.middle = ESF_NEW(&arena, double, job.pass.period, 1);
    job.factor = ESF_NEW(&arena, double, job.pass.period, 1);
    job.sum = ESF_NEW(&arena, double, job.pass.workers, job.pass.stride);
    job.squares = ESF_NEW(&arena, double, job.pass.workers, job.pass.stride);
    job.total_sum = ESF_NEW(&arena, fixed_point, job.pass.workers, job.pass.stride);
    job.total_squares = ESF_NEW(&arena, fixed_point, job.pass.workers, job.pass.stride);
    job.limbs = ESF_NEW(&arena, int64_t, matrix->columns, COLUMN_LIMBS);
    const esf_status status =
        arena.failed ? ESF_ERROR_MEMORY : measure_moments(&job, context, columns);
    esf_arena_free(&arena);
    return status;
}

typedef struct {
    pass pass;
    atomic_size_t incomplete, empty;
} gap_job;

static esf_status count_block_gaps(void *argument, const esf_task *task) {
    gap_job *job = argument;
    const esf_matrix *matrix = job->pass.matrix;
    if (!owns_block(matrix, job->pass.context, task->index))
        return ESF_OK;
    const size_t end = esf_block_start(matrix, task->index + 1);
    size_t incomplete = 0, empty = 0, missing = 0;
    esf_tile tile;
    esf_tile_start(&tile, esf_block_start(matrix, task->index));
    while (esf_tile_next(&tile, matrix, end, job->pass.kernels)) {
        for (size_t i = 0; i < tile.rows; i++) {
            for (size_t j = 0; j < tile.columns; j++)
                missing += isnan(tile.cells[i * tile.columns + j]) ? 1U : 0U;
            if (tile.column + tile.columns < matrix->columns)
                continue;
            incomplete += missing > 0;
            empty += missing == matrix->columns;
            missing = 0;
        }
    }
    atomic_fetch_add(&job->incomplete, incomplete);
    atomic_fetch_add(&job->empty, empty);
    return ESF_OK;
}

esf_status esf_count_incomplete_rows(const esf_matrix *matrix, const esf_context *context,
                                     size_t *incomplete, size_t *empty) {
    gap_job job = {.pass = plan_pass(matrix, context)};
    ESF_TRY(esf_parallel_for(context, NULL, job.pass.blocks, count_block_gaps, &job));
    int64_t counts[] = {(int64_t)job.incomplete, (int64_t)job.empty};
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, counts, ESF_COUNT_OF(counts)));
    *incomplete = (size_t)counts[0];
    *empty = (size_t)counts[1];
    return ESF_OK;
}
