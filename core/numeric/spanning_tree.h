/* The minimum spanning tree of a complete graph, by Prim's algorithm: starting from item 0, the
 * tree takes in the item that is nearest to it, until it has them all. Each item's weights are
 * asked for once, so the time is quadratic and no matrix is held. The lower index wins a tie. */
#ifndef ESF_NUMERIC_SPANNING_TREE_H
#define ESF_NUMERIC_SPANNING_TREE_H

#include "core/base/arena.h"

/* Item i hangs from parent[i] by an edge of weight[i]. The root, item 0, has parent and weight 0.
 */
typedef struct esf_spanning_tree {
    uint32_t *parent;
    double *weight;
    uint32_t *outside; /* scratch, like the next */
    double *offered;
} esf_spanning_tree;

/* Writes the weight of the edge from item `from` to each of `count` others. None is NaN. */
typedef void esf_edge_weights_fn(const void *graph, size_t from, const uint32_t *others,
                                 size_t count, double *weights);

/* Room for trees of up to so many items. The caller checks the arena. */
esf_spanning_tree esf_spanning_tree_allocate(size_t items, esf_arena *arena);

void esf_spanning_tree_build(const esf_spanning_tree *tree, size_t items,
                             esf_edge_weights_fn *weigh, const void *graph);

#endif
