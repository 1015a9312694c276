/* Sums of rows in fixed point. Integer addition is associative, so such a sum does not depend on
 * how the rows were shared out.
 *
 * A column's pivot is 1.5 * 2^52 times its quantum, a power of two. Doubles near the pivot are one
 * quantum apart, so adding a cell of less than 2^51 quanta rounds it to whole quanta, whose number
 * is then the difference of the two bit patterns. */
#ifndef ESF_SIMD_MAPS_SUMS_H
#define ESF_SIMD_MAPS_SUMS_H

#include "simd/family.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline double esf_pivot(double quantum) {
    return 0x1.8p52 * quantum;
}

static inline int64_t esf_quanta(float cell, double pivot) {
    const double pair[2] = {pivot + cell, pivot};
    int64_t bits[2];
    memcpy(bits, pair, sizeof bits);
    return bits[0] - bits[1];
}

typedef struct esf_unit_sums {
    size_t d;
    const double *pivots;
    size_t stride; /* from one unit's entries to the next's, in both arrays */
    int64_t *sums;
    int64_t *present; /* counts the cells summed; NULL if no cell is missing */
} esf_unit_sums;

typedef struct esf_sums_kernels {
    /* Adds each row to its winner's sums. A row whose winner is UINT32_MAX is left out. */
    void (*add_rows)(const float *rows, const uint32_t *winner, size_t n, const esf_unit_sums *to);
} esf_sums_kernels;

ESF_DECLARE_KERNELS(esf_sums_kernels);

#endif
