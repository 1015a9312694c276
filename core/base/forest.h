/* Disjoint sets (union-find), as an array of parents. A root is its own parent. */
#ifndef ESF_BASE_FOREST_H
#define ESF_BASE_FOREST_H

#include "core/base/arena.h"

/* Each of `count` items stands alone; NULL if the arena fails. */
uint32_t *esf_forest_create(size_t count, esf_arena *arena);

static inline uint32_t esf_forest_root(uint32_t *parent, uint32_t item) {
    while (parent[item] != item)
        item = parent[item] = parent[parent[item]];
    return item;
}

#endif
