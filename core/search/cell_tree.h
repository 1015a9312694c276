/* Building the tree of the cells strategy. */
#ifndef ESF_SEARCH_CELL_TREE_H
#define ESF_SEARCH_CELL_TREE_H

#include "core/base/arena.h"
#include "core/search/costs.h"

typedef struct esf_tree_order {
    const esf_search_shape *shape;
    const float *codes;
    size_t leaves;
    float listed; /* codes that are expected in a leaf */
    const esf_context *context;
    esf_arena *kept, *temporary;
} esf_tree_order;

/* Fills in a tree whose levels and fans are set. Its blocks stay NULL if the codes are out of range
 * or far more of them than expected can win in the average leaf, as on a ring. */
esf_status esf_build_cell_tree(const esf_tree_order *order, esf_cell_tree *tree);

#endif
