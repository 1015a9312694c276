/* Selection in registers, for few codes or columns, where storing keys and searching them again
 * would cost more than the products. Each lane keeps its row's lowest keys in order, each with its
 * code in the low bits. If the first key past the wanted places is out of contention, so are all
 * behind it. */
#ifndef ESF_SIMD_SEARCH_TOP_KEYS_H
#define ESF_SIMD_SEARCH_TOP_KEYS_H

#include "simd/search/bounds.h"
#include "simd/search/pairs.h"
#include "simd/search/products.h"

enum {
    MOST_TOP_KEYS = 3
};

typedef vi32 top_keys[TILE_VECTORS][MOST_TOP_KEYS];

VEC_INLINE void insert_key(vi32 top[MOST_TOP_KEYS], size_t kept, vi32 key) {
    VEC_UNROLL
    for (size_t place = 0; place < kept; place++) {
        const vi32 displaced = vi32_max(top[place], key);
        top[place] = vi32_min(top[place], key);
        key = displaced;
    }
}

VEC_INLINE void clear_top_keys(top_keys top) {
    for (size_t i = 0; i < TILE_VECTORS * MOST_TOP_KEYS; i++)
        top[i % 2][i / 2] = vi32_splat(INT32_MAX);
}

VEC_INLINE void find_top_three(operands in, size_t k, int32_t code_mask, top_keys out,
                               product_kind kind) {
    top_keys top;
    clear_top_keys(top);
    vi32 index = {0};
    for (size_t code = 0; code < k; code += codes_together(kind)) {
        tile_keys keys;
        keys_of_codes(&in, code - code % VEC_LANES, code % VEC_LANES, kind, keys);
        VEC_UNROLL
        for (size_t c = 0; c < codes_together(kind); c++, index += 1) {
            VEC_UNROLL
            for (size_t v = 0; v < TILE_VECTORS; v++)
                insert_key(top[v], 3, (keys[c][v] & ~code_mask) | index);
        }
    }
    memcpy(out, top, sizeof top);
}

/* With the codes laid out in a grid, the lowest key lies in the lowest line and the lowest file,
 * and the second in the second lowest of one or the other. Their minima take two operations a key.
 */
VEC_INLINE void find_top_two(operands in, size_t k, int32_t code_mask, top_keys out,
                             product_kind kind) {
    top_keys lines;
    top_keys files;
    tile_keys in_file;
    clear_top_keys(lines);
    VEC_UNROLL
    for (size_t i = 0; i < CODES_AT_ONCE * TILE_VECTORS; i++)
        in_file[i / 2][i % 2] = vi32_splat(INT32_MAX);
    for (size_t line = 0; line < k; line += CODES_AT_ONCE) {
        vi32 in_line[TILE_VECTORS];
        VEC_UNROLL
        for (size_t first = 0; first < CODES_AT_ONCE; first += codes_together(kind)) {
            tile_keys keys;
            keys_of_codes(&in, line - line % VEC_LANES, line % VEC_LANES + first, kind, keys);
            VEC_UNROLL
            for (size_t i = 0; i < codes_together(kind) * TILE_VECTORS; i++) {
                const vi32 key = keys[i / 2][i % 2];
                in_file[first + i / 2][i % 2] = vi32_min(in_file[first + i / 2][i % 2], key);
                in_line[i % 2] = first + i / 2 > 0 ? vi32_min(in_line[i % 2], key) : key;
            }
        }
        VEC_UNROLL
        for (size_t v = 0; v < TILE_VECTORS; v++)
            insert_key(lines[v], 2, (in_line[v] & ~code_mask) | (int32_t)line);
    }
    clear_top_keys(files);
    VEC_UNROLL
    for (size_t i = 0; i < CODES_AT_ONCE * TILE_VECTORS; i++)
        insert_key(files[i % 2], 2, (in_file[i / 2][i % 2] & ~code_mask) | (int32_t)(i / 2));
    for (size_t v = 0; v < TILE_VECTORS; v++) {
        out[v][0] = lines[v][0] | (files[v][0] & code_mask);
        out[v][1] = vi32_min(lines[v][1], files[v][1]);
    }
}

static void rank_by_top_keys(const esf_screen *screen, const esf_tile *tile, const float *rows,
                             const esf_ranking *ranking, esf_upcoming upcoming) {
    const size_t k = screen->k;
    const size_t places = ranking->runner_up ? 2 : 1;
    const int32_t code_mask =
        (int32_t)(UINT32_MAX >> __builtin_clz(((uint32_t)k - 1) | (CODES_AT_ONCE - 1)));
    operands in = operands_of(screen, tile);
    fetch_ahead(&in, upcoming, k, screen->words);
    top_keys top;
    if (places == 1)
        WITH_WORDS(false, screen->words, find_top_two, in, k, code_mask, top);
    else
        WITH_WORDS(false, screen->words, find_top_three, in, k, code_mask, top);

    uint32_t codes[2 * TILE_ROWS];
    esf_pair pairs[2 * TILE_ROWS];
    float costs[2 * TILE_ROWS];
    for (size_t i = 0; i < places * TILE_VECTORS; i++) {
        /* The keys of a row that cannot be bounded may name padding. */
        const vi32 code = vi32_min(top[i % 2][i / 2] & code_mask, vi32_splat((int32_t)k - 1));
        vi32_store(codes + i * VEC_LANES, code);
        vi32_store(pairs + i * VEC_LANES,
                   (code << TILE_SHIFT) + vi32_lane_numbers() + (int32_t)(i % 2 * VEC_LANES));
    }
    exact_costs(screen, rows, TILE_SHIFT, pairs, places * TILE_ROWS, costs);
    const bool dot = screen->form == ESF_SCREEN_DOT;
    for (size_t v = 0, row = 0; v < TILE_VECTORS; v++, row += VEC_LANES) {
        if (places == 2) {
            order_pair(costs, codes, row, TILE_ROWS + row);
            vi32_store(ranking->runner_up + row, vi32_load(codes + TILE_ROWS + row));
            vf32_store(ranking->runner_up_score + row,
                       score_of_cost(vf32_load(costs + TILE_ROWS + row), dot));
        }
        const bound_terms t = terms_of(screen, &tile->measures, row);
        const vi32 limit = limit_of_key(screen, &t, top[v][places - 1], code_mask);
        const vmask clear =
            vi32_less(vi32_splat(ESF_NO_KEY), limit) & vi32_less(limit, top[v][places]);
        vi32_store(ranking->winner + row,
                   vi32_select(clear, vi32_load(codes + row), vi32_splat(-1)));
        vf32_store(ranking->score + row, score_of_cost(vf32_load(costs + row), dot));
    }
}

#endif
