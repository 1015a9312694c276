/* Building the tree of the cells strategy. */
#ifndef ESF_SEARCH_CELL_TREE_H
#define ESF_SEARCH_CELL_TREE_H

#include "core/search/strategy.h"
#include "simd/search/cells.h"

/* Fills in a tree whose levels and fans are set. It gives up, and returns false, if the codes are
 * out of range or far more of them than `listed` can win in the average leaf, as on a ring. */
bool esf_build_cell_tree(const esf_plan *plan, const esf_cell_kernels *kernels, size_t leaves,
                         float listed, esf_cell_tree *tree);

#endif
