/* A batch of rows and their best codes, as every strategy sees them. */
#ifndef ESF_SEARCH_RESULTS_H
#define ESF_SEARCH_RESULTS_H

#include "simd/search/screen.h"

#include <string.h>

/* The results are [place][stride], with room for whole tiles. A strategy leaves a row that it
 * cannot bound to the next, by making its first index ESF_NO_UNIT. */
typedef struct esf_batch {
    const float *rows;
    size_t n;
    uint32_t *index;
    float *score;
    size_t stride;
} esf_batch;

static inline esf_batch esf_batch_part(const esf_batch *batch, size_t d, size_t first, size_t n) {
    return (esf_batch){batch->rows + first * d, n, batch->index + first, batch->score + first,
                       batch->stride};
}

/* For one or two places. */
static inline esf_ranking esf_ranking_of(const esf_batch *batch, size_t count) {
    return (esf_ranking){batch->index, batch->score,
                         count > 1 ? batch->index + batch->stride : NULL,
                         count > 1 ? batch->score + batch->stride : NULL};
}

/* A cost above a code's index, so that the lowest wins. A cost is a squared distance or a negated
 * dot product. None is NaN, so ESF_NO_CANDIDATE loses to all; its code reads as ESF_NO_UNIT. */
typedef int64_t esf_candidate;
#define ESF_NO_CANDIDATE INT64_MAX

static inline esf_candidate esf_candidate_of(float cost, uint32_t code) {
    int32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (esf_candidate)((uint64_t)(uint32_t)esf_ordered_bits(bits) << 32 | code);
}

static inline float esf_candidate_cost(esf_candidate candidate) {
    const int32_t bits = esf_ordered_bits((int32_t)((uint64_t)candidate >> 32));
    float cost;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

/* Turns a score into a cost, or back. Subtracting from zero, unlike negating, never makes -0. */
static inline float esf_flip_if(bool dot, float value) {
    return dot ? 0 - value : value;
}

/* The best `count` candidates so far are a heap with the worst on top. This replaces that one. */
static inline void esf_heap_replace(esf_candidate *heap, size_t count, esf_candidate candidate) {
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= candidate)
            break;
        heap[at] = heap[child];
    }
    heap[at] = candidate;
}

/* Empties a heap into a row of the results. */
static inline void esf_heap_drain(esf_candidate *heap, size_t count, bool dot,
                                  const esf_batch *batch, size_t row) {
    while (count-- > 0) {
        batch->index[count * batch->stride + row] = (uint32_t)heap[0];
        batch->score[count * batch->stride + row] = esf_flip_if(dot, esf_candidate_cost(heap[0]));
        esf_heap_replace(heap, count, heap[count]);
    }
}

#endif
