/* The kernels that decide: exhaustive search by the one definition of distance. */
#ifndef ESF_SIMD_SEARCH_EXACT_H
#define ESF_SIMD_SEARCH_EXACT_H

#include "simd/family.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ESF_PARTIAL_SUMS = 16
};

/* n rows against k finite codes, with d columns. All three are at least 1. */
typedef struct esf_pairing {
    const float *rows, *codes;
    size_t n, k, d;
    bool dot; /* the largest dot product wins, not the smallest squared distance */
} esf_pairing;

/* One entry a row. The runner-up's arrays are both NULL or both set. */
typedef struct esf_ranking {
    uint32_t *winner;
    float *score;
    uint32_t *runner_up; /* UINT32_MAX if k is 1 */
    float *runner_up_score;
} esf_ranking;

typedef struct esf_exact_kernels {
    void (*rank)(const esf_pairing *pairing, const esf_ranking *ranking);
    /* Writes n rows of k scores. */
    void (*scores)(const esf_pairing *pairing, float *scores);
    /* Adds to each code's count the rows at a squared distance of at most its radius2. */
    void (*count_inside)(const esf_pairing *pairing, const float *radius2, uint64_t *counts);
} esf_exact_kernels;

ESF_DECLARE_KERNELS(esf_exact_kernels);

/* The definition itself, for other families' references. */
float esf_reference_distance(const float *row, const float *code, size_t d);

#endif
