#include "core/base/forest.h"

uint32_t *esf_forest_create(size_t count, esf_arena *arena) {
    uint32_t *parent = ESF_NEW(arena, uint32_t, count, 1);
    for (size_t item = 0; parent && item < count; item++)
        parent[item] = (uint32_t)item;
    return parent;
}
