/* The screen with rows across the lanes. Each lane keeps only its row's lowest estimates, so
 * nothing is stored or searched afterwards, which is most of the cost with a small codebook. */
#ifndef ESF_SIMD_SEARCH_PODIUM_H
#define ESF_SIMD_SEARCH_PODIUM_H

#include "simd/search/estimate.h"

enum {
    PODIUM_VECTORS = 2, /* of rows */
    PODIUM_ROWS = PODIUM_VECTORS * VEC_LANES,
    PODIUM_CODES_AT_ONCE = 4,
    MOST_PLACES = 3
};

typedef struct {
    vf32 pairs[PODIUM_VECTORS][ESF_PODIUM_COLUMNS / 2];
    vf32 scale[PODIUM_VECTORS];
} podium_rows;

/* A NaN takes no place. That is what padding becomes, since its index is all ones. */
VEC_INLINE void take_place(vf32 podium[MOST_PLACES], size_t places, vf32 key) {
    VEC_UNROLL
    for (size_t place = 0; place < places; place++) {
        const vf32 displaced = vf32_max(podium[place], key);
        podium[place] = vf32_min(key, podium[place]);
        key = displaced;
    }
}

VEC_INLINE void add_code_pairs(const podium_rows *rows, const int32_t *words, size_t pair,
                               vi32 sums[PODIUM_CODES_AT_ONCE][PODIUM_VECTORS]) {
    VEC_UNROLL
    for (size_t c = 0; c < PODIUM_CODES_AT_ONCE; c++) {
        const vi32 w = vi32_splat(words[pair * VEC_LANES + c]);
        VEC_UNROLL
        for (size_t v = 0; v < PODIUM_VECTORS; v++)
            sums[c][v] = vi32_add_pair_products(sums[c][v], (vi32)rows->pairs[v][pair], w);
    }
}

VEC_INLINE void run_race(const podium_rows *rows, const esf_packed *codes, size_t k, size_t places,
                         float *out, prefetcher ahead) {
    vf32 podium[PODIUM_VECTORS][MOST_PLACES];
    for (size_t v = 0; v < PODIUM_VECTORS; v++)
        for (size_t place = 0; place < MOST_PLACES; place++)
            podium[v][place] = vf32_splat(INFINITY);
    const size_t pairs = codes->pairs;
    for (size_t code = 0; code < k; code += PODIUM_CODES_AT_ONCE) {
        const int32_t *words = codes->words + (code - code % VEC_LANES) * pairs + code % VEC_LANES;
        vi32 sums[PODIUM_CODES_AT_ONCE][PODIUM_VECTORS] = {0};
        add_code_pairs(rows, words, 0, sums);
        for (size_t pair = 1; pair < pairs; pair++)
            add_code_pairs(rows, words, pair, sums);
        __builtin_prefetch(ahead.next);
        __builtin_prefetch(ahead.next + ahead.step / 2);
        ahead.next += ahead.step;
        VEC_UNROLL
        for (size_t c = code; c < code + PODIUM_CODES_AT_ONCE; c++) {
            VEC_UNROLL
            for (size_t v = 0; v < PODIUM_VECTORS; v++) {
                const vf32 estimate = vf32_loose_madd(vf32_from_i32(sums[c - code][v]),
                                                      rows->scale[v], vf32_splat(codes->bias[c]));
                take_place(
                    podium[v], places,
                    (vf32)(((vi32)estimate & -ESF_PODIUM_CODES) | (int32_t)(codes->code[c])));
            }
        }
    }
    for (size_t v = 0; v < PODIUM_VECTORS; v++)
        for (size_t place = 0; place < places; place++)
            vf32_store(out + place * ESF_BATCH_ROWS + v * VEC_LANES, podium[v][place]);
}

static void find_podiums(const esf_quantised *quantised, const esf_packed *codes, size_t k,
                         size_t places, float *podium, esf_upcoming upcoming) {
    const size_t row_bytes = quantised->stride * sizeof *quantised->cells;
    const size_t bytes_per_race = upcoming.bytes / quantised->n * PODIUM_ROWS;
    prefetcher ahead = {upcoming.start, bytes_per_race * PODIUM_CODES_AT_ONCE / k};
    for (size_t first = 0; first < quantised->n;
         first += PODIUM_ROWS, ahead.next += bytes_per_race) {
        podium_rows rows;
        for (size_t v = 0; v < PODIUM_VECTORS; v++) {
            const size_t row = first + v * VEC_LANES;
            for (size_t pair = 0; pair < codes->pairs; pair += 4)
                vf32_load_four_columns(quantised->cells + row * quantised->stride + 2 * pair,
                                       row_bytes, rows.pairs[v] + pair);
            const vmask exists =
                vi32_less(vi32_lane_numbers() + (int32_t)row, vi32_splat((int32_t)quantised->n));
            rows.scale[v] = vf32_keep(exists, vf32_load(quantised->step + row)) * -codes->step;
        }
        if (places == 2)
            run_race(&rows, codes, k, 2, podium + first, ahead);
        else
            run_race(&rows, codes, k, MOST_PLACES, podium + first, ahead);
    }
}

#endif
