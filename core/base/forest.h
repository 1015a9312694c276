/* Disjoint sets (union-find), as an array of parents. A root is its own parent. */
#ifndef ESF_BASE_FOREST_H
#define ESF_BASE_FOREST_H

#include "core/base/arena.h"

/* Each of `count` items stands alone; NULL if the arena fails. */
static inline uint32_t *esf_forest_create(size_t count, esf_arena *arena) {
    uint32_t *parent = ESF_NEW(arena, uint32_t, count, 1);
    for (size_t item = 0; parent && item < count; item++)
        parent[item] = (uint32_t)item;
    return parent;
}

static inline uint32_t esf_forest_root(uint32_t *parent, uint32_t item) {
    while (parent[item] != item)
        item = parent[item] = parent[parent[item]];
    return item;
}

#endif
