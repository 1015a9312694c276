/* The cells strategy: squared distance, up to ESF_CELL_COLUMNS columns, and one or two places. */
#ifndef ESF_SEARCH_CELLS_H
#define ESF_SEARCH_CELLS_H

#include "core/search/cell_tree.h"
#include "core/search/results.h"

typedef struct esf_cells {
    esf_cell_tree tree;
    float hoped_cost; /* of a row */
} esf_cells;

/* Gives NULL unless they would beat that cost of a row, with their building shared among `rows`. */
esf_status esf_build_cells(const esf_search_shape *shape, const float *codes, float rows,
                           float cost_to_beat, const esf_context *context, esf_arena *arena,
                           const esf_cells **cells);

/* Returns the cost beyond the hoped one. */
float esf_rank_cells(const esf_search_shape *shape, const esf_cells *cells, const esf_batch *batch);

#endif
