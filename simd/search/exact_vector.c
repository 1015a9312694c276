/* Exhaustive search on vectors. A tile of rows meets one code at a time. */
#include "simd/search/exact.h"
#include "simd/search/leaders.h"
#include "simd/search/narrow.h"

typedef struct {
    vf32 columns[ESF_PARTIAL_SUMS];
    const float *rows[VEC_LANES];
} row_tile;

static void load_tile(const esf_pairing *pairing, size_t first, row_tile *tile) {
    const size_t count = pairing->n - first;
    const float *rows = pairing->rows + first * pairing->d;
    for (size_t lane = 0; lane < VEC_LANES; lane++)
        tile->rows[lane] = rows + (lane < count ? lane : count - 1) * pairing->d;
    if (pairing->d <= ESF_PARTIAL_SUMS)
        transpose_rows(rows, count, pairing->d, tile->columns);
}

VEC_INLINE vf32 tile_costs_by(const row_tile *tile, const float *code, size_t d, bool dot) {
    if (d <= ESF_PARTIAL_SUMS)
        return narrow_costs(tile->columns, code, d, dot, true);
    const float *codes[VEC_LANES];
    for (size_t lane = 0; lane < VEC_LANES; lane++)
        codes[lane] = code;
    return pair_costs(tile->rows, codes, d, dot, true);
}

static vf32 tile_costs(const esf_pairing *pairing, const row_tile *tile, size_t code) {
    const float *w = pairing->codes + code * pairing->d;
    return pairing->dot ? tile_costs_by(tile, w, pairing->d, true)
                        : tile_costs_by(tile, w, pairing->d, false);
}

static void rank(const esf_pairing *pairing, const esf_ranking *ranking) {
    for (size_t first = 0; first < pairing->n; first += VEC_LANES) {
        row_tile tile;
        load_tile(pairing, first, &tile);
        leaders lead = no_leaders();
        for (size_t code = 0; code < pairing->k; code++)
            offer(&lead, tile_costs(pairing, &tile, code), vi32_splat((int32_t)code), true);
        store_leaders(&lead, pairing, first, ranking, ranking->runner_up != NULL);
    }
}

static void all_scores(const esf_pairing *pairing, float *scores) {
    for (size_t first = 0; first < pairing->n; first += VEC_LANES) {
        row_tile tile;
        load_tile(pairing, first, &tile);
        for (size_t code = 0; code < pairing->k; code++) {
            const vf32 score = score_of_cost(tile_costs(pairing, &tile, code), pairing->dot);
            for (size_t lane = 0; lane < VEC_LANES && first + lane < pairing->n; lane++)
                scores[(first + lane) * pairing->k + code] = score[lane];
        }
    }
}

static void count_inside(const esf_pairing *pairing, const float *radius2, uint64_t *counts) {
    for (size_t first = 0; first < pairing->n; first += VEC_LANES) {
        row_tile tile;
        load_tile(pairing, first, &tile);
        const size_t count = pairing->n - first;
        const unsigned rows = count < VEC_LANES ? (1U << count) - 1 : VMASK_ALL;
        for (size_t code = 0; code < pairing->k; code++) {
            const vmask inside =
                vf32_at_most(tile_costs(pairing, &tile, code), vf32_splat(radius2[code]));
            counts[code] += (uint64_t)__builtin_popcount(vmask_bits(inside) & rows);
        }
    }
}

const esf_exact_kernels VEC_NAME(esf_exact_kernels) = {rank, all_scores, count_inside};
