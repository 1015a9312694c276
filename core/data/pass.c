#include "core/data/pass.h"

#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/team.h"

#include <string.h>

enum {
    BLOCK_CELLS = 1 << 17,
    MIN_BLOCK_ROWS = 256,
    WORKER_GAP = 16 /* items between two workers' totals, which must not share a cache line */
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

size_t esf_block_of_row(const esf_matrix *matrix, size_t row) {
    return row / block_rows(matrix);
}

bool esf_owns_block(const esf_matrix *matrix, const esf_context *context, size_t block) {
    return esf_owns_row(context, matrix->rows, esf_block_start(matrix, block));
}

esf_pass esf_plan_pass(const esf_matrix *matrix, const esf_context *context) {
    const size_t blocks = esf_block_count(matrix), period = esf_tile_period(matrix->columns);
    return (esf_pass){matrix,
                      context,
                      ESF_KERNELS(esf_scale_kernels, context->isa),
                      blocks,
                      esf_worker_count(context, blocks),
                      period,
                      esf_round_up(period, WORKER_GAP) + WORKER_GAP};
}

void esf_visit_outside(const esf_pass *pass, size_t block, const double *low, const double *high,
                       esf_outside_fn *visit, void *visitor) {
    if (!esf_owns_block(pass->matrix, pass->context, block))
        return;
    const size_t end = esf_block_start(pass->matrix, block + 1);
    uint8_t marks[ESF_TILE_CELLS];
    esf_tile tile;
    esf_tile_start(&tile, esf_block_start(pass->matrix, block));
    while (esf_tile_next(&tile, pass->matrix, end, pass->kernels)) {
        pass->kernels->mark_outside(tile.cells, tile.count, low + tile.column, high + tile.column,
                                    marks);
        const uint32_t columns = (uint32_t)tile.columns;
        for (uint32_t at = 0; at < tile.count; at++) {
            const uint8_t *next = marks[at] ? marks + at : memchr(marks + at, 1, tile.count - at);
            if (!next)
                break;
            at = (uint32_t)(next - marks);
            visit(visitor, tile.row + at / columns, tile.column + at % columns, tile.cells[at]);
        }
    }
}
