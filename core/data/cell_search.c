/* Looking through a matrix for a faulty cell, or for rows with missing ones. */
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/team.h"
#include "core/data/pass.h"
#include "core/data/statistics.h"

#include <math.h>
#include <stdatomic.h>

esf_status esf_find_cell(const esf_matrix *matrix, size_t column, esf_cell_test *test,
                         const void *subject, const esf_context *context, size_t *row) {
    size_t at = 0;
    for (size_t block = 0; at < matrix->rows; block++) {
        const size_t end = esf_block_start(matrix, block + 1);
        at = esf_owns_block(matrix, context, block) ? at : end;
        while (at < end && !test(subject, column, esf_matrix_cell(matrix, at, column)))
            at++;
        if (at < end)
            break;
        ESF_TRY(esf_progress(context, "check", at, matrix->rows));
    }
    int64_t earliness = -(int64_t)at;
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_MAX, &earliness, 1));
    *row = (size_t)-earliness;
    return ESF_OK;
}

typedef struct {
    esf_pass pass;
    atomic_size_t incomplete, empty;
} gap_job;

static esf_status count_block_gaps(void *argument, const esf_task *task) {
    gap_job *job = argument;
    const esf_matrix *matrix = job->pass.matrix;
    if (!esf_owns_block(matrix, job->pass.context, task->index))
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
    gap_job job = {.pass = esf_plan_pass(matrix, context)};
    ESF_TRY(esf_parallel_for(context, "check", job.pass.blocks, count_block_gaps, &job));
    int64_t counts[] = {(int64_t)job.incomplete, (int64_t)job.empty};
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, counts, ESF_COUNT_OF(counts)));
    *incomplete = (size_t)counts[0];
    *empty = (size_t)counts[1];
    return ESF_OK;
}
