#include "core/numeric/spanning_tree.h"

#include <math.h>

esf_spanning_tree esf_spanning_tree_allocate(size_t items, esf_arena *arena) {
    return (esf_spanning_tree){.parent = ESF_NEW(arena, uint32_t, items, 1),
                               .weight = ESF_NEW(arena, double, items, 1),
                               .outside = ESF_NEW(arena, uint32_t, items, 1),
                               .offered = ESF_NEW(arena, double, items, 1)};
}

static bool is_nearer(const esf_spanning_tree *tree, uint32_t item, uint32_t other) {
    return tree->weight[item] < tree->weight[other] ||
           (tree->weight[item] == tree->weight[other] && item < other);
}

void esf_spanning_tree_build(const esf_spanning_tree *tree, size_t items,
                             esf_edge_weights_fn *weigh, const void *graph) {
    uint32_t *outside = tree->outside;
    for (uint32_t item = 0; item < items; item++) {
        outside[item] = item;
        tree->parent[item] = 0;
        tree->weight[item] = item ? INFINITY : 0;
    }
    for (size_t left = items, nearest = 0; left > 1;) {
        const uint32_t newest = outside[nearest];
        outside[nearest] = outside[--left];
        weigh(graph, newest, outside, left, tree->offered);
        nearest = 0;
        for (size_t i = 0; i < left; i++) {
            const uint32_t item = outside[i];
            if (tree->offered[i] < tree->weight[item]) {
                tree->weight[item] = tree->offered[i];
                tree->parent[item] = newest;
            }
            nearest = is_nearer(tree, item, outside[nearest]) ? i : nearest;
        }
    }
}
