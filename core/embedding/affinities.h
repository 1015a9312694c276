/* The fuzzy neighbour graph of UMAP (McInnes, Healy and Melville, 2018). A row's affinity for a
 * neighbour falls exponentially with how much farther it is than the nearest, at a rate that gives
 * every row the same sum. So dense and sparse regions hold together alike. */
#ifndef ESF_EMBEDDING_AFFINITIES_H
#define ESF_EMBEDDING_AFFINITIES_H

#include "core/base/arena.h"

/* Undirected. The edges of row i are those from first[i] up to first[i + 1]. */
typedef struct esf_affinities {
    size_t rows;
    uint32_t *first, *neighbour;
    float *weight;
} esf_affinities;

/* From `count` squared distances, nearest first. */
void esf_weigh_neighbours(const float *dist2, size_t count, float *weights);

/* There are at least two rows, all finite. */
esf_status esf_affinities_find(const float *rows, size_t n, size_t d, const esf_context *context,
                               esf_arena *arena, esf_affinities *affinities);

#endif
