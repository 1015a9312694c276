/* Each column's mean and deviation, summed in fixed point. */
#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/team.h"
#include "core/data/pass.h"
#include "core/data/statistics.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Terms are below 2 and their squares below 4, so 2^62 rows fit in 127 bits at this resolution. */
#define FIXED_POINT_ONE 0x1p62
typedef __int128 fixed_point;

/* Ranks add fixed-point numbers in pieces, which leave room for the carries. */
enum {
    LIMB_BITS = 32,
    LIMBS = 4,
    COLUMN_LIMBS = 2 * LIMBS /* its sum, then its squares */
};

double esf_normalising_factor(double size) {
    if (!(size > 0))
        return 1;
    const int limit = DBL_MAX_EXP - 2, exponent = ilogb(size);
    return ldexp(1, exponent > limit ? -limit : exponent < -limit ? limit : -exponent);
}

/* Moments are taken of (x - middle) * factor, which is below 2 whatever the size of x. */
typedef struct {
    esf_pass pass;
    double *middle, *factor;
    double *sum, *squares;
    fixed_point *total_sum, *total_squares;
    int64_t *limbs;
} moment_job;

static fixed_point fold_column(const esf_pass *plan, const double *totals, size_t column) {
    double total = 0;
    for (size_t p = column; p < plan->period; p += plan->matrix->columns)
        total += totals[p];
    return (fixed_point)(total * FIXED_POINT_ONE);
}

static esf_status add_block_moments(void *argument, const esf_task *task) {
    const moment_job *job = argument;
    const esf_matrix *matrix = job->pass.matrix;
    if (!esf_owns_block(matrix, job->pass.context, task->index))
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
    moment_job job = {.pass = esf_plan_pass(matrix, context)};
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
