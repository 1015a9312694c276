/* Exact costs with rows across the lanes: suits at most sixteen columns, where each partial sum
 * has a single term and no lanes need folding. */
#ifndef ESF_SIMD_SEARCH_NARROW_H
#define ESF_SIMD_SEARCH_NARROW_H

#include "simd/search/wide.h"

/* Column j of VEC_LANES consecutive rows, for each j. `count` rows exist; the last is repeated. */
VEC_INLINE void transpose_rows(const float *rows, size_t count, size_t d, vf32 *columns) {
    if (count < VEC_LANES) {
        for (size_t j = 0; j < d; j++)
            for (size_t lane = 0; lane < VEC_LANES; lane++)
                columns[j][lane] = rows[(lane < count ? lane : count - 1) * d + j];
        return;
    }
    if (d >= 4) {
        /* The last four columns may overlap the ones before. */
        for (size_t j = 0; j + 4 < d; j += 4)
            vf32_load_four_columns(rows + j, d * sizeof *rows, columns + j);
        vf32_load_four_columns(rows + d - 4, d * sizeof *rows, columns + d - 4);
        return;
    }
#define FOUR_CELLS(lane)                                                                           \
    rows[(lane)*d + j], rows[((lane) + 1) * d + j], rows[((lane) + 2) * d + j],                    \
        rows[((lane) + 3) * d + j]
    for (size_t j = 0; j < d; j++)
        columns[j] = (vf32){VEC_EACH_QUAD(FOUR_CELLS)};
#undef FOUR_CELLS
}

/* Folds the terms by halves. The sums from d on are zero and are left out. */
VEC_INLINE vf32 fold_terms(vf32 *terms, size_t d) {
    VEC_UNROLL
    for (size_t j = ESF_PARTIAL_SUMS - 1; j > 0; j--) {
        const size_t half = j >= 8 ? 8 : j >= 4 ? 4 : j >= 2 ? 2 : 1;
        if (j < d)
            terms[j - half] += terms[j];
    }
    return terms[0];
}

/* The cost of one code for the row in each lane. */
VEC_INLINE vf32 narrow_costs(const vf32 *columns, const float *code, size_t d, bool dot,
                             bool may_be_missing) {
    vf32 terms[ESF_PARTIAL_SUMS] = {0};
    VEC_UNROLL
    for (size_t j = 0; j < ESF_PARTIAL_SUMS; j++)
        if (j < d)
            terms[j] = term_of(columns[j], vf32_splat(code[j]), dot, may_be_missing);
    return cost_of_sum(fold_terms(terms, d), dot);
}

#endif
