/* Rounding rows to 16 bits for the screen. */
#ifndef ESF_SIMD_SEARCH_QUANTISE_H
#define ESF_SIMD_SEARCH_QUANTISE_H

#include "simd/search/screen.h"
#include "simd/vec/vec.h"

#include <math.h>

static const float STEP_PER_LENGTH = 1.0F / ESF_QUANTISED_LENGTH;

VEC_INLINE vf32 centred_tail(const float *row, const float *centre, size_t j, size_t d) {
    return vf32_load_partial(row + j, d - j) - vf32_load(centre + j);
}

/* Lane i is the length of row i. Rows go side by side, so that they share the loop and the centre.
 */
VEC_INLINE vf32 centred_lengths(const float *rows, size_t count, size_t d, const float *centre) {
    vf32 squares[VEC_LANES] = {0};
    size_t j = 0;
    for (; j + VEC_LANES <= d; j += VEC_LANES) {
        VEC_UNROLL
        for (size_t i = 0; i < count; i++) {
            const vf32 x = vf32_load(rows + i * d + j) - vf32_load(centre + j);
            squares[i] = vf32_loose_madd(x, x, squares[i]);
        }
    }
    VEC_UNROLL
    for (size_t i = 0; j < d && i < count; i++) {
        const vf32 x = centred_tail(rows + i * d, centre, j, d);
        squares[i] = vf32_loose_madd(x, x, squares[i]);
    }
    return vf32_sqrt(count == 1 ? vf32_splat(vf32_fold(squares[0])) : vf32_fold_each(squares));
}

VEC_INLINE void round_rows(const float *rows, size_t count, size_t d, const float *centre,
                           const float *factor, int16_t *restrict cells, size_t stride) {
    size_t j = 0;
    for (; j + VEC_LANES <= d; j += VEC_LANES) {
        const vf32 middle = vf32_load(centre + j);
        VEC_UNROLL
        for (size_t i = 0; i < count; i++)
            vf32_store_rounded(cells + i * stride + j,
                               (vf32_load(rows + i * d + j) - middle) * factor[i]);
    }
    for (size_t i = 0; j < stride && i < count; i++)
        vf32_store_rounded(cells + i * stride + j,
                           centred_tail(rows + i * d, centre, j, d) * factor[i]);
}

/* Lengths are followed by a vector of room. */
VEC_INLINE float longest_finite(float *lengths, size_t count) {
    vf32_store(lengths + count, vf32_splat(0));
    vf32 negated = {0};
    for (size_t i = 0; i < count; i += VEC_LANES) {
        const vf32 length = vf32_load(lengths + i);
        negated = vf32_min(vf32_keep(vf32_less(length, vf32_splat(INFINITY)), -length), negated);
    }
    return -vf32_spread_min(negated)[0];
}

static void quantise(const float *rows, size_t d, const float *centre, float least_step,
                     const esf_quantised *quantised) {
    const esf_quantised out = *quantised;
    for (size_t first = 0; first < out.n; first += ESF_BATCH_ROWS) {
        const size_t end = out.n - first < ESF_BATCH_ROWS ? out.n : first + ESF_BATCH_ROWS;
        const size_t tiled = end - end % VEC_LANES;
        for (size_t i = first; i < tiled; i += VEC_LANES)
            vf32_store(out.length + i, centred_lengths(rows + i * d, VEC_LANES, d, centre));
        for (size_t i = tiled; i < end; i++)
            vf32_store(out.length + i, centred_lengths(rows + i * d, 1, d, centre));
        if (out.one_step)
            least_step = fmaxf(least_step, longest_finite(out.length, out.n) * STEP_PER_LENGTH);
        float factor[ESF_BATCH_ROWS];
        for (size_t i = first; i < end; i += VEC_LANES) {
            const vf32 step =
                vf32_max(vf32_splat(least_step), vf32_load(out.length + i) * STEP_PER_LENGTH);
            vf32_store(out.step + i, step);
            vf32_store(factor + (i - first), 1 / step);
        }
        size_t i = first;
        for (; i + 4 <= end; i += 4)
            round_rows(rows + i * d, 4, d, centre, factor + (i - first), out.cells + i * out.stride,
                       out.stride);
        for (; i < end; i++)
            round_rows(rows + i * d, 1, d, centre, factor + (i - first), out.cells + i * out.stride,
                       out.stride);
    }
}

#endif
