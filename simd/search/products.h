/* The screen's inner loops, which are those of an integer matrix product: a tile of rows across the
 * lanes against a few codes, or a few blocks of codes across the lanes, each against one row. */
#ifndef ESF_SIMD_SEARCH_PRODUCTS_H
#define ESF_SIMD_SEARCH_PRODUCTS_H

#include "simd/search/words.h"

enum {
    /* Their sums take half the registers, and hide the latency of a product. */
    CODES_AT_ONCE = VEC_LANES == 16 ? 8 : 4,
    BLOCKS_AT_ONCE = 4
};

/* Calls a kernel with the number of words as a constant if it is small: loops that short cost more
 * than the arithmetic in them. */
#define WITH_CONSTANT_WORDS(words, kernel, ...)                                                    \
    ((words) == 1   ? kernel(__VA_ARGS__, 1)                                                       \
     : (words) == 2 ? kernel(__VA_ARGS__, 2)                                                       \
     : (words) == 3 ? kernel(__VA_ARGS__, 3)                                                       \
     : (words) == 4 ? kernel(__VA_ARGS__, 4)                                                       \
                    : kernel(__VA_ARGS__, (words)))

/* A copy of what the loops read: a vector store could alias anything behind a pointer, and would
 * force it to be read again. */
typedef struct {
    const int32_t *rows, *chunk_sums, *codes, *start;
    /* The fetches of upcoming memory are spread evenly over the words. */
    const char *ahead;
    size_t ahead_step;
} operands;

VEC_INLINE operands operands_of(const esf_screen *screen, const esf_tile *tile, size_t codes,
                                esf_upcoming upcoming) {
    const uint32_t steps = (uint32_t)((codes + CODES_AT_ONCE - 1) / CODES_AT_ONCE * screen->words);
    return (operands){tile->cells, tile->chunk_sums, screen->cells,
                      tile->start, upcoming.start,   (uint32_t)upcoming.bytes / (steps | 1) + 1};
}

typedef vi32 tile_keys[CODES_AT_ONCE][TILE_VECTORS];

VEC_INLINE void add_word(const operands *in, const int32_t *codes, size_t w, bool bytes,
                         tile_keys sums) {
    const vi32 x[TILE_VECTORS] = {vi32_load(in->rows + w * TILE_ROWS),
                                  vi32_load(in->rows + w * TILE_ROWS + VEC_LANES)};
    VEC_UNROLL
    for (size_t c = 0; c < CODES_AT_ONCE; c++) {
        const vi32 code = vi32_splat(codes[w * VEC_LANES + c]);
        VEC_UNROLL
        for (size_t v = 0; v < TILE_VECTORS; v++)
            sums[c][v] = add_products(sums[c][v], code, x[v], bytes);
    }
}

VEC_INLINE void add_words(operands *in, const int32_t *codes, size_t first, size_t end, bool bytes,
                          tile_keys sums) {
    size_t w = first;
    do {
        add_word(in, codes, w, bytes, sums);
        __builtin_prefetch(in->ahead += in->ahead_step, 0, 2);
    } while (++w < end);
}

/* The tile's keys for CODES_AT_ONCE codes from `code` on. */
VEC_INLINE void keys_of_codes(operands *in, size_t code, size_t words, bool bytes, tile_keys keys) {
    const int32_t *codes = in->codes + (code - code % VEC_LANES) * words + code % VEC_LANES;
    VEC_UNROLL
    for (size_t c = 0; c < CODES_AT_ONCE; c++)
        keys[c][0] = keys[c][1] = vi32_splat(in->start[code + c]);
    if (!(bytes && IN_CHUNKS)) {
        add_words(in, codes, 0, words, bytes, keys);
        return;
    }
    const int32_t *chunk_sums = in->chunk_sums;
    for (size_t first = 0; first < words; first += ESF_CHUNK_WORDS, chunk_sums += TILE_ROWS) {
        tile_keys sums;
        VEC_UNROLL
        for (size_t i = 0; i < CODES_AT_ONCE * TILE_VECTORS; i++)
            sums[i / 2][i % 2] = vi32_load(chunk_sums + i % 2 * VEC_LANES);
        add_words(in, codes, first, smaller(first + ESF_CHUNK_WORDS, words), true, sums);
        VEC_UNROLL
        for (size_t i = 0; i < CODES_AT_ONCE * TILE_VECTORS; i++)
            keys[i / 2][i % 2] = add_chunk(keys[i / 2][i % 2], sums[i / 2][i % 2]);
    }
}

/* Adds to keys[i] the products of block[i] with row[i] of a tile of that height. */
VEC_INLINE void add_block_products(const operands *in, size_t height,
                                   const size_t row[BLOCKS_AT_ONCE],
                                   const size_t block[BLOCKS_AT_ONCE], size_t words, bool bytes,
                                   vi32 keys[BLOCKS_AT_ONCE]) {
    const bool in_chunks = bytes && IN_CHUNKS;
    const size_t chunk = in_chunks ? ESF_CHUNK_WORDS : words;
    for (size_t first = 0; first < words; first += chunk) {
        vi32 sums[BLOCKS_AT_ONCE];
        VEC_UNROLL
        for (size_t i = 0; i < BLOCKS_AT_ONCE; i++)
            sums[i] =
                in_chunks ? vi32_splat(in->chunk_sums[first / chunk * height + row[i]]) : keys[i];
        size_t w = first;
        do {
            VEC_UNROLL
            for (size_t i = 0; i < BLOCKS_AT_ONCE; i++)
                sums[i] =
                    add_products(sums[i], vi32_load(in->codes + (block[i] * words + w) * VEC_LANES),
                                 vi32_splat(in->rows[w * height + row[i]]), bytes);
        } while (++w < smaller(first + chunk, words));
        VEC_UNROLL
        for (size_t i = 0; i < BLOCKS_AT_ONCE; i++)
            keys[i] = in_chunks ? add_chunk(keys[i], sums[i]) : sums[i];
    }
}

#endif
