/* The screen's inner product: a tile of quantised rows against a few blocks of codes. */
#ifndef ESF_SIMD_SEARCH_ESTIMATE_H
#define ESF_SIMD_SEARCH_ESTIMATE_H

#include "simd/search/screen.h"
#include "simd/vec/vec.h"

#include <math.h>

enum {
    /* Twelve sums, two blocks, a row's pair and a product fill sixteen registers. */
    TILE_ROWS = 6,
    TILE_BLOCKS = 2
};

VEC_INLINE vi32 splat_pair(const int16_t *cells) {
    int32_t pair;
    memcpy(&pair, cells, sizeof pair);
    return vi32_splat(pair);
}

/* `height` rows from `row` on against `width` blocks, written from the row's block `place` on. */
VEC_INLINE void estimate_tile(const esf_quantised *rows, size_t row, size_t height,
                              const esf_packed *codes, const uint32_t *blocks, size_t width,
                              const esf_sheet *sheet, size_t place) {
    const int16_t *cells = rows->cells + row * rows->stride;
    const int32_t *words[ESF_BLOCKS_PER_RUN];
    VEC_UNROLL
    for (size_t b = 0; b < width; b++)
        words[b] = codes->words + blocks[b] * codes->pairs * VEC_LANES;
    vi32 sums[TILE_ROWS][ESF_BLOCKS_PER_RUN] = {0};
    size_t pair = 0;
    do {
        VEC_UNROLL
        for (size_t r = 0; r < height; r++) {
            const vi32 x = splat_pair(cells + r * rows->stride + 2 * pair);
            VEC_UNROLL
            for (size_t b = 0; b < width; b++)
                sums[r][b] =
                    vi32_add_pair_products(sums[r][b], x, vi32_load(words[b] + pair * VEC_LANES));
        }
    } while (++pair < codes->pairs);
    VEC_UNROLL
    for (size_t r = 0; r < height; r++) {
        const vf32 scale = vf32_splat(rows->step[row + r]) * -codes->step;
        float *estimates = sheet->estimates + (row + r) * sheet->stride + place * VEC_LANES;
        vf32 least = vf32_load(sheet->lane_least + (row + r) * VEC_LANES);
        VEC_UNROLL
        for (size_t b = 0; b < width; b++) {
            const vf32 estimate = vf32_loose_madd(vf32_from_i32(sums[r][b]), scale,
                                                  vf32_load(codes->bias + blocks[b] * VEC_LANES));
            vf32_store(estimates + b * VEC_LANES, estimate);
            least = vf32_min(estimate, least);
        }
        vf32_store(sheet->lane_least + (row + r) * VEC_LANES, least);
    }
}

#endif
