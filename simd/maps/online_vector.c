/* Online steps with units across the lanes, a block of VEC_LANES units to a vector.
 *
 * The definition's fold makes a distance (Q0 + Q2) + (Q1 + Q3), where quarter Qr sums the columns
 * r, r + 4, r + 8... No term is negative and rounding is monotonic, so Q0 and Q0 + Q2, as rounded,
 * never exceed the distance. A block whose partial sums already exceed some unit's distance cannot
 * hold the winner. Each quarter's cells lie together, so the first, which every step reads in
 * full, stays in the nearest cache. */
#include "simd/maps/online.h"
#include "simd/search/leaders.h"

enum {
    QUARTERS = 4,
    /* Below either, ruling blocks out costs more than finishing their sums. */
    FEWEST_BLOCKS_TO_BOUND = 8,
    FEWEST_COLUMNS_TO_BOUND = 12
};

typedef struct {
    float *cells; /* by block, then column, then lane */
    const float *row;
    size_t columns;
} quarter;

typedef struct {
    quarter quarters[QUARTERS];
    size_t blocks;
    vf32 floor_of_last; /* infinity in the last block's spare lanes, minus infinity in the others */
} view;

VEC_INLINE view view_of(const esf_layer *layer, const float *row, size_t d) {
    view v = {.blocks = (layer->units + VEC_LANES - 1) / VEC_LANES};
    float *cells = layer->cells;
    VEC_UNROLL
    for (size_t r = 0; r < QUARTERS; r++) {
        v.quarters[r] = (quarter){cells, row + (r < d ? r : 0), (d + QUARTERS - 1 - r) / QUARTERS};
        cells += v.quarters[r].columns * v.blocks * VEC_LANES;
    }
    const vi32 used = vi32_splat((int32_t)(layer->units - (v.blocks - 1) * VEC_LANES));
    v.floor_of_last = vf32_select(vi32_less(vi32_lane_numbers(), used), vf32_splat(-INFINITY),
                                  vf32_splat(INFINITY));
    return v;
}

VEC_INLINE float *block_cells(const quarter *part, size_t block) {
    return part->cells + block * part->columns * VEC_LANES;
}

VEC_INLINE float *cell_of(const view *v, size_t unit, size_t column) {
    return block_cells(&v->quarters[column % QUARTERS], unit / VEC_LANES) +
           column / QUARTERS * VEC_LANES + unit % VEC_LANES;
}

static void put(const esf_layer *layer, size_t unit, const float *code) {
    const view v = view_of(layer, code, layer->d);
    for (size_t j = 0; j < layer->d; j++)
        *cell_of(&v, unit, j) = code[j] + 0;
}

static void get(const esf_layer *layer, size_t unit, float *code) {
    const view v = view_of(layer, code, layer->d);
    for (size_t j = 0; j < layer->d; j++)
        code[j] = *cell_of(&v, unit, j);
}

VEC_INLINE vf32 column_term(const quarter *part, const float *cells, size_t i, bool dot,
                            bool gaps) {
    return term_of(vf32_splat(part->row[i * QUARTERS]), vf32_load(cells + i * VEC_LANES), dot,
                   gaps);
}

/* Sums that get no term are left out of the fold, as adding zero changes no cost. */
VEC_INLINE vf32 quarter_sum(const quarter *part, size_t block, bool dot, bool gaps) {
    const float *cells = block_cells(part, block);
    const size_t columns = part->columns;
    if (columns == 0)
        return vf32_splat(0);
    vf32 a = column_term(part, cells, 0, dot, gaps);
    if (columns == 1)
        return a;
    vf32 b = column_term(part, cells, 1, dot, gaps);
    if (columns == 2)
        return a + b;
    vf32 c = column_term(part, cells, 2, dot, gaps);
    if (columns == 3)
        return (a + c) + b;
    vf32 d = column_term(part, cells, 3, dot, gaps);
    size_t i = 4;
    for (; i + 4 <= columns; i += 4) {
        a += column_term(part, cells, i, dot, gaps);
        b += column_term(part, cells, i + 1, dot, gaps);
        c += column_term(part, cells, i + 2, dot, gaps);
        d += column_term(part, cells, i + 3, dot, gaps);
    }
    if (i < columns)
        a += column_term(part, cells, i, dot, gaps);
    if (i + 1 < columns)
        b += column_term(part, cells, i + 1, dot, gaps);
    if (i + 2 < columns)
        c += column_term(part, cells, i + 2, dot, gaps);
    return (a + c) + (b + d);
}

/* Quarters r and r + 2. */
VEC_INLINE vf32 half_sum(const view *v, size_t r, size_t block, bool dot, bool gaps) {
    const vf32 first = quarter_sum(&v->quarters[r], block, dot, gaps);
    const quarter *second = &v->quarters[r + 2];
    return second->columns ? first + quarter_sum(second, block, dot, gaps) : first;
}

VEC_INLINE vf32 without_spare_lanes(const view *v, size_t block, vf32 cost) {
    return block + 1 == v->blocks ? vf32_max(cost, v->floor_of_last) : cost;
}

VEC_INLINE vf32 block_costs(const view *v, size_t block, bool dot, bool gaps) {
    const vf32 sum = half_sum(v, 0, block, dot, gaps) + half_sum(v, 1, block, dot, gaps);
    return without_spare_lanes(v, block, cost_of_sum(sum, dot));
}

/* `lead` holds a block number in each lane. Returns the lowest unit with the lowest cost. */
VEC_INLINE uint32_t leading_unit(const leaders *lead, float *cost) {
    const vf32 lowest = vf32_spread_min(lead->best);
    const vi32 units = lead->winner * VEC_LANES + vi32_lane_numbers();
    *cost = lowest[0];
    return (uint32_t)vi32_spread_min(
        vi32_select(vf32_equal(lead->best, lowest), units, vi32_splat(INT32_MAX)))[0];
}

VEC_INLINE uint32_t search_all(const esf_layer *layer, const float *row, size_t d, bool dot,
                               bool gaps, float *score) {
    const view v = view_of(layer, row, d);
    leaders lead = no_leaders();
    vi32 number = vi32_splat(0);
    for (size_t block = 0; block < v.blocks; block++, number += 1)
        offer(&lead, block_costs(&v, block, dot, gaps), number, false);
    const uint32_t winner = leading_unit(&lead, score);
    *score = score_of_cost(vf32_splat(*score), dot)[0];
    return winner;
}

/* The best distance in the block that leads so far, in every lane. */
VEC_INLINE vf32 distance_to_beat(const view *v, const leaders *lead, bool gaps) {
    float bound;
    return vf32_spread_min(block_costs(v, leading_unit(lead, &bound) / VEC_LANES, false, gaps));
}

/* Without a branch, which could not be predicted. */
VEC_INLINE size_t keep_if_open(const esf_layer *layer, size_t kept, uint32_t block, vf32 limit) {
    layer->open[kept] = block;
    const vf32 bound = vf32_load(layer->bounds + (size_t)block * VEC_LANES);
    return kept + (vmask_bits(vf32_at_most(bound, limit)) != 0);
}

VEC_INLINE uint32_t search_bounded(const esf_layer *shared, const float *row, bool gaps,
                                   float *score) {
    const esf_layer layer = *shared; /* or each store would force its fields to be reread */
    const view v = view_of(&layer, row, layer.d);
    leaders lead = no_leaders();
    vi32 number = vi32_splat(0);
    for (size_t block = 0; block < v.blocks; block++, number += 1) {
        const vf32 bound =
            without_spare_lanes(&v, block, quarter_sum(&v.quarters[0], block, false, gaps));
        vf32_store(layer.bounds + block * VEC_LANES, bound);
        offer(&lead, bound, number, false);
    }
    vf32 limit = distance_to_beat(&v, &lead, gaps);
    size_t open = 0;
    for (uint32_t block = 0; block < v.blocks; block++)
        open = keep_if_open(&layer, open, block, limit);

    lead = no_leaders();
    for (size_t i = 0; i < open; i++) {
        const size_t block = layer.open[i];
        float *stored = layer.bounds + block * VEC_LANES;
        const vf32 bound = vf32_load(stored) + quarter_sum(&v.quarters[2], block, false, gaps);
        vf32_store(stored, bound);
        offer(&lead, bound, vi32_splat((int32_t)block), false);
    }
    if (open > FEWEST_BLOCKS_TO_BOUND)
        limit = vf32_min(limit, distance_to_beat(&v, &lead, gaps));
    size_t still_open = 0;
    for (size_t i = 0; i < open; i++)
        still_open = keep_if_open(&layer, still_open, layer.open[i], limit);

    lead = no_leaders();
    for (size_t i = 0; i < still_open; i++) {
        const size_t block = layer.open[i];
        const vf32 bound = vf32_load(layer.bounds + block * VEC_LANES);
        offer(&lead, bound + half_sum(&v, 1, block, false, gaps), vi32_splat((int32_t)block),
              false);
    }
    return leading_unit(&lead, score);
}

/* With a constant d the row stays in registers and the sums have no branches. */
static uint32_t search_narrow(const esf_layer *layer, const float *row, float *score) {
#define WITH_COLUMNS(d)                                                                            \
    case d:                                                                                        \
        return search_all(layer, row, d, false, false, score)
    switch (layer->d) {
        WITH_COLUMNS(2);
        WITH_COLUMNS(3);
        WITH_COLUMNS(4);
        WITH_COLUMNS(5);
        WITH_COLUMNS(6);
        WITH_COLUMNS(7);
        WITH_COLUMNS(8);
    default:
        return search_all(layer, row, layer->d, false, false, score);
    }
#undef WITH_COLUMNS
}

static uint32_t find_winner(const esf_layer *layer, const float *row, float *score) {
    if (layer->dot)
        return search_all(layer, row, layer->d, true, true, score);
    if (layer->gaps)
        return search_bounded(layer, row, true, score);
    if (layer->d < FEWEST_COLUMNS_TO_BOUND || layer->units / VEC_LANES < FEWEST_BLOCKS_TO_BOUND)
        return search_narrow(layer, row, score);
    return search_bounded(layer, row, false, score);
}

/* Lists the blocks that the spans touch in `open`, and their units' weights in `bounds`. A block
 * in which one span ends and the next begins is listed once. */
VEC_INLINE size_t list_blocks(const esf_layer *layer, const esf_span *spans, size_t count) {
    size_t listed = 0;
    uint32_t latest = UINT32_MAX;
    vf32 weights = vf32_splat(0);
    for (const esf_span *span = spans; span < spans + count; span++) {
        const int32_t length = (int32_t)span->count;
        uint32_t block = span->first / VEC_LANES;
        for (int32_t at = -(int32_t)(span->first % VEC_LANES); at < length; at += VEC_LANES) {
            const vi32 place = vi32_lane_numbers() + at;
            const vf32 own = vf32_keep(
                vi32_less(place, vi32_splat(length)),
                vf32_keep(vi32_less(vi32_splat(-1), place), vf32_load(span->weights + at)));
            weights = own + (vf32)((vi32)weights & -(int32_t)(block == latest));
            listed += block != latest;
            latest = block++;
            layer->open[listed - 1] = latest;
            vf32_store(layer->bounds + (listed - 1) * VEC_LANES, weights);
        }
    }
    return listed;
}

VEC_INLINE void pull_blocks(const esf_layer *layer, const float *row, size_t listed, bool gaps) {
    const view v = view_of(layer, row, layer->d);
    for (size_t r = 0; r < QUARTERS; r++) {
        const quarter part = v.quarters[r];
        for (size_t entry = 0; entry < listed; entry++) {
            const vf32 weights = vf32_load(layer->bounds + entry * VEC_LANES);
            float *cells = block_cells(&part, layer->open[entry]);
            _Pragma("GCC unroll 4") for (size_t i = 0; i < part.columns; i++) {
                const vf32 x = vf32_splat(part.row[i * QUARTERS]);
                const vf32 w = vf32_load(cells + i * VEC_LANES);
                const vf32 step = weights * (x - w);
                vf32_store(cells + i * VEC_LANES,
                           w + (gaps ? vf32_keep(vf32_is_number(x), step) : step));
            }
        }
    }
}

static void pull(const esf_layer *shared, const float *row, const esf_span *spans, size_t count) {
    const esf_layer layer = *shared;
    const size_t listed = list_blocks(&layer, spans, count);
    if (layer.gaps)
        pull_blocks(&layer, row, listed, true);
    else
        pull_blocks(&layer, row, listed, false);
}

const esf_online_kernels VEC_NAME(esf_online_kernels) = {put, get, find_winner, pull};
