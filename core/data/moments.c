/* Each column's mean and deviation, summed in fixed point. */
#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/team.h"
#include "core/data/pass.h"
#include "core/data/statistics.h"
#include "core/data/weights.h"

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
};

typedef enum {
    SUM,
    SQUARES,
    WEIGHT, /* of the cells that are there; summed only where rows have weights */
    TOTALS
} total_kind;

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
    double *in_block[TOTALS];
    fixed_point *of_worker[TOTALS];
    int64_t *limbs; /* [column][total] */
} moment_job;

static fixed_point fold_column(const esf_pass *plan, const double *totals, size_t column) {
    double total = 0;
    for (size_t p = column; p < plan->period; p += plan->matrix->columns)
        total += totals[p];
    return (fixed_point)(total * FIXED_POINT_ONE);
}

static void add_weighted_tile(const moment_job *job, const esf_tile *tile, size_t own) {
    const esf_weights *weights = job->pass.matrix->weights;
    const double shrink = esf_normalising_factor(weights->largest) / 2;
    const double *middle = job->middle + tile->column, *factor = job->factor + tile->column;
    for (size_t i = 0, p = 0; i < tile->rows; i++) {
        const double weight = weights->of_row[tile->row + i] * shrink;
        for (size_t j = 0; j < tile->columns; j++, p++) {
            const double z = (tile->cells[p] - middle[p]) * factor[p];
            if (isnan(z))
                continue;
            job->in_block[SUM][own + p] += weight * z;
            job->in_block[SQUARES][own + p] += weight * (z * z);
            job->in_block[WEIGHT][own + p] += weight;
        }
    }
}

static esf_status add_block_moments(void *argument, const esf_task *task) {
    const moment_job *job = argument;
    const esf_matrix *matrix = job->pass.matrix;
    if (!esf_owns_block(matrix, job->pass.context, task->index))
        return ESF_OK;
    const size_t end = esf_block_start(matrix, task->index + 1);
    const size_t own = task->worker * job->pass.stride;
    for (total_kind kind = 0; kind < TOTALS; kind++)
        memset(job->in_block[kind] + own, 0, job->pass.period * sizeof(double));
    esf_tile tile;
    esf_tile_start(&tile, esf_block_start(matrix, task->index));
    while (esf_tile_next(&tile, matrix, end, job->pass.kernels)) {
        const size_t at = own + tile.column;
        if (matrix->weights)
            add_weighted_tile(job, &tile, at);
        else
            job->pass.kernels->add_moments(tile.cells, tile.count, job->middle + tile.column,
                                           job->factor + tile.column, job->in_block[SUM] + at,
                                           job->in_block[SQUARES] + at);
    }
    for (total_kind kind = 0; kind < (matrix->weights ? TOTALS : WEIGHT); kind++)
        for (size_t j = 0; j < matrix->columns; j++)
            job->of_worker[kind][own + j] += fold_column(&job->pass, job->in_block[kind] + own, j);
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

static int64_t *limbs_of(const moment_job *job, size_t column, total_kind kind) {
    return job->limbs + (column * TOTALS + kind) * LIMBS;
}

static double total_of(const moment_job *job, size_t column, total_kind kind) {
    return (double)join_limbs(limbs_of(job, column, kind)) / FIXED_POINT_ONE;
}

static void finish_moments(const moment_job *job, size_t j, esf_column_statistics *column) {
    const esf_matrix *matrix = job->pass.matrix;
    const double present =
        fmax(matrix->weights ? total_of(job, j, WEIGHT) : (double)(matrix->rows - column->missing),
             DBL_MIN);
    const double mean = total_of(job, j, SUM) / present;
    const double variance = total_of(job, j, SQUARES) / present - mean * mean;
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
    for (size_t worker = 0; worker < job->pass.workers; worker++)
        for (total_kind kind = 0; kind < TOTALS; kind++)
            for (size_t j = 0; j < d; j++)
                add_to_limbs(limbs_of(job, j, kind),
                             job->of_worker[kind][worker * job->pass.stride + j]);
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, job->limbs, d * TOTALS * LIMBS));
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
    for (total_kind kind = 0; kind < TOTALS; kind++) {
        job.in_block[kind] = ESF_NEW(&arena, double, job.pass.workers, job.pass.stride);
        job.of_worker[kind] = ESF_NEW(&arena, fixed_point, job.pass.workers, job.pass.stride);
    }
    job.limbs = ESF_NEW(&arena, int64_t, matrix->columns * TOTALS, LIMBS);
    const esf_status status =
        arena.failed ? ESF_ERROR_MEMORY : measure_moments(&job, context, columns);
    esf_arena_free(&arena);
    return status;
}
