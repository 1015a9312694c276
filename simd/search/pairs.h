/* Working out chosen pairs of row and code: their quantised products, and their exact costs. */
#ifndef ESF_SIMD_SEARCH_PAIRS_H
#define ESF_SIMD_SEARCH_PAIRS_H

#include "simd/search/screen.h"
#include "simd/search/wide.h"

VEC_INLINE void repeat_last_pair(esf_pair *pairs, size_t count) {
    for (size_t i = count; i % VEC_LANES != 0; i++)
        pairs[i] = pairs[count - 1];
}

/* Several pairs at a time, so that their codes' cache misses overlap. */
static void pair_products(const esf_quantised *rows, const esf_quantised *codes, esf_pair *pairs,
                          size_t count, float *products) {
    const size_t stride = rows->stride;
    repeat_last_pair(pairs, count);
    for (size_t first = 0; first < count; first += 4) {
        const int16_t *x[4];
        const int16_t *w[4];
        vi32 sums[4] = {0};
        for (size_t i = 0; i < 4; i++) {
            x[i] = rows->cells + pairs[first + i].row * stride;
            w[i] = codes->cells + pairs[first + i].code * stride;
        }
        size_t j = 0;
        for (; j + 2 * VEC_LANES <= stride; j += 2 * VEC_LANES) {
            VEC_UNROLL
            for (size_t i = 0; i < 4; i++)
                sums[i] = vi32_add_pair_products(sums[i], vi32_load(x[i] + j), vi32_load(w[i] + j));
        }
        /* Half a vector may be left: it is the upper half of the row's last whole vector. */
        const vmask upper = vi32_less(vi32_splat(VEC_LANES / 2 - 1), vi32_lane_numbers());
        VEC_UNROLL
        for (size_t i = 0; i < 4; i++) {
            if (j < stride)
                sums[i] = vi32_add_pair_products(
                    sums[i], vi32_select(upper, vi32_load(x[i] + j - VEC_LANES), vi32_splat(0)),
                    vi32_load(w[i] + j - VEC_LANES));
            int32_t product = 0;
            for (size_t lane = 0; lane < VEC_LANES; lane++)
                product += sums[i][lane];
            products[first + i] = (float)product;
        }
    }
}

static void exact_costs(const esf_pairing *source, esf_pair *pairs, size_t count, float *costs) {
    const esf_pairing pairing = *source;
    repeat_last_pair(pairs, count);
    for (size_t first = 0; first < count; first += VEC_LANES) {
        const float *rows[VEC_LANES];
        const float *codes[VEC_LANES];
        VEC_UNROLL
        for (size_t lane = 0; lane < VEC_LANES; lane++) {
            rows[lane] = pairing.rows + pairs[first + lane].row * pairing.d;
            codes[lane] = pairing.codes + pairs[first + lane].code * pairing.d;
        }
        vf32_store(costs + first, pairing.dot ? pair_costs(rows, codes, pairing.d, true, false)
                                              : pair_costs(rows, codes, pairing.d, false, false));
    }
}

#endif
