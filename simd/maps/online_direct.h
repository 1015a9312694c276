/* Online steps with units across the lanes, a block of VEC_LANES units to a vector, and every
 * distance worked out in full. The cells lie by block, then column, then lane. */
#ifndef ESF_SIMD_MAPS_ONLINE_DIRECT_H
#define ESF_SIMD_MAPS_ONLINE_DIRECT_H

#include "simd/maps/online.h"
#include "simd/search/leaders.h"

enum {
    QUARTERS = 4
};

VEC_INLINE float *direct_cell(const esf_layer *layer, size_t unit, size_t column) {
    return layer->cells + (unit / VEC_LANES * layer->d + column) * VEC_LANES + unit % VEC_LANES;
}

/* The definition's fold makes a distance (Q0 + Q2) + (Q1 + Q3), where quarter Qr sums the columns
 * r, r + 4, r + 8... Sums that get no term are left out, as adding zero changes no cost. */
VEC_INLINE vf32 quarter_sum(const float *cells, const float *row, size_t d, size_t r, bool dot,
                            bool gaps) {
#define TERM(i)                                                                                    \
    term_of(vf32_splat(row[r + (i)*QUARTERS]), vf32_load(cells + (r + (i)*QUARTERS) * VEC_LANES),  \
            dot, gaps)
    const size_t columns = (d + QUARTERS - 1 - r) / QUARTERS;
    if (columns <= 2)
        return columns == 2 ? TERM(0UL) + TERM(1UL) : columns == 1 ? TERM(0UL) : vf32_splat(0);
    vf32 sums[4] = {0};
    for (size_t first = 0; first < columns; first += 4) {
        VEC_UNROLL
        for (size_t i = 0; i < 4; i++)
            if (first + i < columns)
                sums[i] += TERM(first + i);
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
#undef TERM
}

VEC_INLINE vf32 half_sum(const float *cells, const float *row, size_t d, size_t r, bool dot,
                         bool gaps) {
    const vf32 first = quarter_sum(cells, row, d, r, dot, gaps);
    return r + 2 < d ? first + quarter_sum(cells, row, d, r + 2, dot, gaps) : first;
}

VEC_INLINE uint32_t search_blocks(const esf_layer *layer, const float *row, size_t d, bool dot,
                                  bool gaps, float *score) {
    leaders lead = no_leaders();
    vi32 units = vi32_lane_numbers();
    for (size_t first = 0; first < layer->units; first += VEC_LANES, units += VEC_LANES) {
        const float *cells = layer->cells + first * d;
        vf32 cost = cost_of_sum(
            half_sum(cells, row, d, 0, dot, gaps) + half_sum(cells, row, d, 1, dot, gaps), dot);
        if (first + VEC_LANES > layer->units)
            cost = vf32_select(vi32_less(units, vi32_splat((int32_t)layer->units)), cost,
                               vf32_splat(INFINITY));
        offer(&lead, cost, units, false);
    }
    const vf32 lowest = vf32_spread_min(lead.best);
    *score = score_of_cost(lowest, dot)[0];
    return (uint32_t)lowest_code_at(&lead, lowest)[0];
}

/* With a constant d the row stays in registers and the sums have no branches. */
static uint32_t direct_find_winner(const esf_layer *layer, const float *row, float *score) {
    if (layer->dot)
        return search_blocks(layer, row, layer->d, true, true, score);
#define WITH_COLUMNS(d)                                                                            \
    case d:                                                                                        \
        return search_blocks(layer, row, d, false, false, score)
    switch (layer->gaps ? 0 : layer->d) {
        WITH_COLUMNS(2);
        WITH_COLUMNS(3);
        WITH_COLUMNS(4);
        WITH_COLUMNS(5);
        WITH_COLUMNS(6);
        WITH_COLUMNS(7);
        WITH_COLUMNS(8);
    default:
        return search_blocks(layer, row, layer->d, false, true, score);
    }
#undef WITH_COLUMNS
}

VEC_INLINE vf32 pulled(vf32 w, vf32 x, vf32 weight, bool gaps) {
    const vf32 step = weight * (x - w);
    return w + (gaps ? vf32_keep(vf32_is_number(x), step) : step);
}

/* Lanes outside the span get a weight of zero, which changes no bit. */
VEC_INLINE void direct_pull(const esf_layer *layer, const float *row, esf_span span, bool gaps) {
    const size_t d = layer->d;
    const int32_t length = (int32_t)span.count;
    float *cells = layer->cells + span.first / VEC_LANES * d * VEC_LANES;
    for (int32_t at = -(int32_t)(span.first % VEC_LANES); at < length; at += VEC_LANES) {
        const vi32 place = vi32_lane_numbers() + at;
        const vf32 weights =
            vf32_keep(vi32_less(place, vi32_splat(length)),
                      vf32_keep(vi32_less(vi32_splat(-1), place), vf32_load(span.weights + at)));
        for (size_t j = 0; j < d; j++, cells += VEC_LANES)
            vf32_store(cells, pulled(vf32_load(cells), vf32_splat(row[j]), weights, gaps));
    }
}

#endif
