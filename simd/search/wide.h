/* Exact costs with columns across the lanes: suits wide rows, and needs no repacking.
 *
 * A cost is a squared distance or a negated dot product, so the lowest always wins. */
#ifndef ESF_SIMD_SEARCH_WIDE_H
#define ESF_SIMD_SEARCH_WIDE_H

#include "simd/search/exact.h"
#include "simd/vec/vec.h"

#include <math.h>

enum {
    SUM_VECTORS = ESF_PARTIAL_SUMS / VEC_LANES,
    /* Eight accumulators hide the latency of addition and leave registers for the operands. */
    PAIRS_AT_ONCE = 8 / SUM_VECTORS
};

VEC_INLINE vf32 term_of(vf32 x, vf32 w, bool dot, bool may_be_missing) {
    const vf32 term = dot ? x * w : (x - w) * (x - w);
    return may_be_missing ? vf32_keep(vf32_is_number(x), term) : term;
}

/* Subtracting from zero, unlike negating, never makes -0; the minimum turns NaN into infinity. */
VEC_INLINE vf32 cost_of_sum(vf32 sum, bool dot) {
    return dot ? vf32_min(0 - sum, vf32_splat(INFINITY)) : sum;
}

VEC_INLINE vf32 score_of_cost(vf32 cost, bool dot) {
    return dot ? 0 - cost : cost;
}

/* Folds the sixteen partial sums of `count` pairs down to one vector each. */
VEC_INLINE void sum_pairs(const float *const *x, const float *const *w, size_t count, size_t d,
                          bool dot, bool may_be_missing, vf32 *folded) {
    vf32 sums[PAIRS_AT_ONCE][SUM_VECTORS] = {0};
    size_t j = 0;
    for (; j + ESF_PARTIAL_SUMS <= d; j += ESF_PARTIAL_SUMS) {
        VEC_UNROLL
        for (size_t part = 0; part < SUM_VECTORS; part++) {
            const size_t at = j + part * VEC_LANES;
            VEC_UNROLL
            for (size_t pair = 0; pair < count; pair++)
                sums[pair][part] +=
                    term_of(vf32_load(x[pair] + at), vf32_load(w[pair] + at), dot, may_be_missing);
        }
    }
    VEC_UNROLL
    for (size_t part = 0; part < SUM_VECTORS; part++, j += VEC_LANES) {
        if (SUM_VECTORS > 1 && j + VEC_LANES <= d) {
            VEC_UNROLL
            for (size_t pair = 0; pair < count; pair++)
                sums[pair][part] +=
                    term_of(vf32_load(x[pair] + j), vf32_load(w[pair] + j), dot, may_be_missing);
        } else if (j < d) {
            VEC_UNROLL
            for (size_t pair = 0; pair < count; pair++)
                sums[pair][part] +=
                    term_of(vf32_load_partial(x[pair] + j, d - j),
                            vf32_load_partial(w[pair] + j, d - j), dot, may_be_missing);
        }
    }
    VEC_UNROLL
    for (size_t pair = 0; pair < count; pair++) {
        const vf32 *s = sums[pair];
#if VEC_LANES == 4
        folded[pair] = (s[0] + s[2]) + (s[1] + s[3]);
#elif VEC_LANES == 8
        folded[pair] = s[0] + s[1];
#else
        folded[pair] = s[0];
#endif
    }
}

/* Lane i holds the cost of row x[i] against code w[i]. */
VEC_INLINE vf32 pair_costs(const float *const x[VEC_LANES], const float *const w[VEC_LANES],
                           size_t d, bool dot, bool may_be_missing) {
    vf32 folded[VEC_LANES];
    VEC_UNROLL
    for (size_t first = 0; first < VEC_LANES; first += PAIRS_AT_ONCE)
        sum_pairs(x + first, w + first, PAIRS_AT_ONCE, d, dot, may_be_missing, folded + first);
    return cost_of_sum(vf32_fold_each(folded), dot);
}

#endif
