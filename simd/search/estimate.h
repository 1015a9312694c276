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

/* Calls a kernel with the number of pairs as a constant if it is small: loops that short cost more
 * than the arithmetic in them. */
#define WITH_CONSTANT_PAIRS(job, kernel)                                                           \
    switch ((job).codes.pairs) {                                                                   \
    case 2:                                                                                        \
        kernel(&(job), 2);                                                                         \
        break;                                                                                     \
    case 3:                                                                                        \
        kernel(&(job), 3);                                                                         \
        break;                                                                                     \
    case 4:                                                                                        \
        kernel(&(job), 4);                                                                         \
        break;                                                                                     \
    default:                                                                                       \
        kernel(&(job), (job).codes.pairs);                                                         \
    }

VEC_INLINE vi32 splat_pair(const int16_t *cells) {
    int32_t pair;
    memcpy(&pair, cells, sizeof pair);
    return vi32_splat(pair);
}

typedef struct {
    const char *next;
    size_t step; /* bytes for each pair of columns: the fetches are spread evenly over the work */
} prefetcher;

typedef struct {
    esf_quantised rows;
    esf_packed codes;
    esf_sheet sheet;
    prefetcher ahead;
} estimation;

VEC_INLINE void add_pair(const int16_t *cells, size_t stride, size_t height,
                         const int32_t *const *words, size_t width, size_t pair,
                         vi32 sums[TILE_ROWS][ESF_BLOCKS_PER_RUN]) {
    VEC_UNROLL
    for (size_t r = 0; r < height; r++) {
        const vi32 x = splat_pair(cells + r * stride + 2 * pair);
        VEC_UNROLL
        for (size_t b = 0; b < width; b++)
            sums[r][b] =
                vi32_add_pair_products(sums[r][b], x, vi32_load(words[b] + pair * VEC_LANES));
    }
}

/* `height` rows from `row` on against `width` blocks, written from the row's block `place` on. */
VEC_INLINE void estimate_tile(estimation *job, size_t row, size_t height, const uint32_t *blocks,
                              size_t width, size_t place) {
    const esf_quantised *rows = &job->rows;
    const esf_packed *codes = &job->codes;
    const esf_sheet *sheet = &job->sheet;
    const int16_t *cells = rows->cells + row * rows->stride;
    const int32_t *words[ESF_BLOCKS_PER_RUN];
    size_t slots[ESF_BLOCKS_PER_RUN];
    VEC_UNROLL
    for (size_t b = 0; b < width; b++) {
        slots[b] = (size_t)blocks[b] * VEC_LANES;
        words[b] = codes->words + slots[b] * codes->pairs;
    }
    vi32 sums[TILE_ROWS][ESF_BLOCKS_PER_RUN] = {0};
    const prefetcher ahead = job->ahead;
    job->ahead.next += ahead.step * codes->pairs;
    add_pair(cells, rows->stride, height, words, width, 0, sums);
    for (size_t pair = 1; pair < codes->pairs; pair++) {
        add_pair(cells, rows->stride, height, words, width, pair, sums);
        if (height > 1)
            __builtin_prefetch(ahead.next + pair * ahead.step, 0, 2);
    }
    VEC_UNROLL
    for (size_t r = 0; r < height; r++) {
        const vf32 scale = vf32_splat(rows->step[row + r]) * -codes->step;
        float *estimates = sheet->estimates + (row + r) * sheet->stride + place * VEC_LANES;
        vf32 least = vf32_load(sheet->lane_least + (row + r) * VEC_LANES);
        VEC_UNROLL
        for (size_t b = 0; b < width; b++) {
            const vf32 estimate = vf32_loose_madd(vf32_from_i32(sums[r][b]), scale,
                                                  vf32_load(codes->bias + slots[b]));
            vf32_store(estimates + b * VEC_LANES, estimate);
            least = vf32_min(estimate, least);
        }
        vf32_store(sheet->lane_least + (row + r) * VEC_LANES, least);
    }
}

#endif
