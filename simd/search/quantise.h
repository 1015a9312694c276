/* Scalar quantisation of blocks of codes and tiles of rows. They are transposed first, so that each
 * vector's length and rounding error add up in a lane of its own. One pass finds the step, and a
 * second rounds. The error is measured, since that is well under the half step a cell of the worst
 * case. */
#ifndef ESF_SIMD_SEARCH_QUANTISE_H
#define ESF_SIMD_SEARCH_QUANTISE_H

#include "simd/search/words.h"

#include <math.h>

/* Adding this rounds to a whole number, and leaves it in the low bits. */
static const float ROUNDER = 0x1.8p23F;
static const uint32_t ROUNDER_BITS = 0x4b400000;

/* Of one vector in each lane. */
typedef struct {
    vf32 squared, second_squared; /* of its own columns, and of those that gaps add */
    vf32 cell, chunk_squared;     /* the largest */
    vf32 open_chunk[2];
} lane_extents;

VEC_INLINE vf32 vf32_spread_max(vf32 v) {
    return -vf32_spread_min(-v);
}

VEC_INLINE void keep_word(const vf32 four[4], bool bytes, vf32 *columns, vf32 *squared,
                          lane_extents *most) {
    VEC_UNROLL
    for (size_t i = 0; i < 4; i++)
        columns[i] = four[i];
    const vf32 low = vf32_loose_madd(four[0], four[0], four[1] * four[1]);
    const vf32 high = vf32_loose_madd(four[2], four[2], four[3] * four[3]);
    *squared += low + high;
    most->open_chunk[0] += low;
    most->open_chunk[1] += high;
    if (bytes) /* these integers are in the floats' order, and their maximum is quicker */
        most->cell = (vf32)vi32_max(
            (vi32)most->cell, vi32_max(vi32_max((vi32)vf32_abs(four[0]), (vi32)vf32_abs(four[1])),
                                       vi32_max((vi32)vf32_abs(four[2]), (vi32)vf32_abs(four[3]))));
}

/* Centres the columns from j on, of which `count` exist. */
VEC_INLINE void load_word(const esf_screen *screen, const float *vectors, size_t j, size_t count,
                          esf_screen_form form, bool bytes, bool codes, vf32 *columns,
                          lane_extents *most) {
    vf32 four[4];
    vf32 second[4];
    vf32_load_four_columns(vectors + j, screen->d * sizeof(float), four);
    VEC_UNROLL
    for (size_t i = 0; i < 4; i++) {
        four[i] = i < count ? four[i] - screen->centre[j + i] : vf32_splat(0);
        if (form == ESF_SCREEN_DISTANCE)
            continue;
        const vmask present = vf32_is_number(four[i]);
        second[i] = codes ? four[i] * four[i] * (0.5F / screen->mark)
                          : vf32_select(present, vf32_splat(0), vf32_splat(screen->mark));
        four[i] = vf32_keep(present, four[i]);
    }
    if (form == ESF_SCREEN_GAPS) {
        keep_word(four, bytes, columns + 2 * j, &most->squared, most);
        keep_word(second, bytes, columns + 2 * j + 4, &most->second_squared, most);
    } else {
        keep_word(four, bytes, columns + j, &most->squared, most);
    }
}

VEC_INLINE lane_extents load_columns_as(const esf_screen *source, const float *vectors,
                                        esf_screen_form form, bool bytes, bool codes,
                                        vf32 *restrict columns) {
    const esf_screen screen = {.d = source->d, .centre = source->centre, .mark = source->mark};
    const size_t d = screen.d;
    const size_t chunk = !(bytes && IN_CHUNKS)     ? d
                         : form == ESF_SCREEN_GAPS ? CHUNK_COLUMNS / 2
                                                   : CHUNK_COLUMNS;
    lane_extents most = {0};
    for (size_t first = 0; first < d; first += chunk) {
        const size_t end = smaller(first + chunk, d);
        size_t j = first;
        most.open_chunk[0] = most.open_chunk[1] = vf32_splat(0);
        for (; j + 4 <= end; j += 4)
            load_word(&screen, vectors, j, 4, form, bytes, codes, columns, &most);
        if (j < end)
            load_word(&screen, vectors, j, end - j, form, bytes, codes, columns, &most);
        if (bytes && IN_CHUNKS)
            most.chunk_squared =
                vf32_max(vf32_max(most.open_chunk[0], most.open_chunk[1]), most.chunk_squared);
    }
    return most;
}

VEC_INLINE lane_extents load_columns(const esf_screen *screen, const float *vectors, bool codes,
                                     vf32 *columns) {
    if (screen->form == ESF_SCREEN_GAPS)
        return load_columns_as(screen, vectors, ESF_SCREEN_GAPS, true, codes, columns);
    if (screen->form == ESF_SCREEN_DOT)
        return load_columns_as(screen, vectors, ESF_SCREEN_DOT, true, codes, columns);
    return screen->bytes
               ? load_columns_as(screen, vectors, ESF_SCREEN_DISTANCE, true, codes, columns)
               : load_columns_as(screen, vectors, ESF_SCREEN_DISTANCE, false, codes, columns);
}

VEC_INLINE vf32 length_of(const lane_extents *most) {
    return vf32_sqrt(most->squared + most->second_squared);
}

VEC_INLINE vf32 finest_step(const lane_extents *most, vf32 length, bool bytes, bool codes) {
    if (!bytes)
        return length * (1.0F / SHORT_LENGTH);
    const vf32 by_cell = most->cell * (codes ? 1.0F / CODE_BYTE : 1.0F / ROW_BYTE);
    const float per_length = codes ? 1.0F / CODE_CHUNK_LENGTH : 1.0F / ROW_CHUNK_LENGTH;
    return IN_CHUNKS ? vf32_max(by_cell, vf32_sqrt(most->chunk_squared) * per_length) : by_cell;
}

/* In squared steps. */
typedef struct {
    vf32 error, length;
} rounded_squares;

/* The cells of one word, each `offset` higher and none negative. */
VEC_INLINE vu32 round_word(const vf32 *columns, vf32 factor, size_t cells, uint32_t offset,
                           rounded_squares *sums) {
    const vf32 rounder = vf32_splat(ROUNDER + (float)offset);
    vu32 word = {0};
    uint32_t excess = 0;
    vf32 error = {0};
    vf32 length = {0};
    VEC_UNROLL
    for (size_t i = 0; i < cells; i++) {
        const vf32 shifted = vf32_loose_madd(columns[i], factor, rounder);
        const vf32 whole = shifted - rounder;
        const vf32 left = vf32_loose_madd(columns[i], factor, -whole);
        error = i > 0 ? vf32_loose_madd(left, left, error) : left * left;
        length = i > 0 ? vf32_loose_madd(whole, whole, length) : whole * whole;
        word += (vu32)shifted << i * 32 / cells;
        excess += ROUNDER_BITS << i * 32 / cells;
    }
    sums->error += error;
    sums->length += length;
    return word - excess;
}

/* Writes words `stride` apart. Only codes' bytes keep their offset. */
VEC_INLINE rounded_squares round_columns(const vf32 *columns, size_t words, vf32 factor, bool bytes,
                                         bool codes, int32_t *restrict to, size_t stride) {
    rounded_squares sums = {0};
    for (size_t w = 0; bytes && w < words; w++) {
        const vu32 word = round_word(columns + 4 * w, factor, 4, codes ? CODE_OFFSET : 128, &sums);
        vi32_store(to + w * stride, (vi32)(codes ? word : word ^ 0x80808080U));
    }
    for (size_t w = 0; !bytes && w < words; w++)
        vi32_store(to + w * stride,
                   (vi32)(round_word(columns + 2 * w, factor, 2, 0x8000, &sums) ^ 0x80008000U));
    return sums;
}

/* Centring and scaling round a cell four times, each by a share of 2^-24 at most. */
VEC_INLINE vf32 error_of(const esf_screen *screen, vf32 squared_steps, vf32 step, vf32 length) {
    return vf32_sqrt(squared_steps) * step * (1 + esf_sum_rounding(screen->columns)) +
           length * 0x1p-21F;
}

static void measure(const esf_screen *screen, const float *codes, size_t blocks, float *scratch,
                    esf_extent *extent) {
    vf32 cell = vf32_splat(extent->cell);
    vf32 longest = vf32_splat(extent->length);
    vf32 step = vf32_splat(extent->step);
    bool bounded = !isnan(extent->length);
    for (size_t block = 0; block < blocks; block++) {
        const lane_extents most =
            load_columns(screen, codes + block * VEC_LANES * screen->d, true, (vf32 *)scratch);
        const vf32 length = length_of(&most);
        bounded &= vmask_bits(vf32_at_most(length, vf32_splat(ESF_LONGEST_LENGTH))) == VMASK_ALL;
        cell = vf32_max(most.cell, cell);
        longest = vf32_max(length, longest);
        step = vf32_max(finest_step(&most, length, screen->bytes, true), step);
    }
    *extent = (esf_extent){vf32_spread_max(cell)[0], bounded ? vf32_spread_max(longest)[0] : NAN,
                           vf32_spread_max(step)[0]};
}

/* The last block's spare lanes. Under VNNI a zero byte adds nothing; else the offset does not. */
VEC_INLINE void blank_padding(const esf_screen *screen) {
    const size_t first = (screen->blocks - 1) * VEC_LANES;
    const vmask exists = vi32_less(vi32_lane_numbers(), vi32_splat((int32_t)(screen->k - first)));
    const vi32 blank = vi32_splat(screen->bytes && IN_CHUNKS ? EACH_BYTE * (CODE_OFFSET % 128) : 0);
    int32_t *cells = screen->cells + first * screen->words;
    for (size_t w = 0; w < screen->words; w++, cells += VEC_LANES)
        vi32_store(cells, vi32_select(exists, vi32_load(cells), blank));
    vf32_store(screen->bias + first,
               vf32_select(exists, vf32_load(screen->bias + first), vf32_splat(INFINITY)));
}

/* Codes are negated, so that adding products lowers the key. */
static float pack(const esf_screen *screen, const float *codes, size_t first, size_t blocks,
                  float *scratch) {
    const vf32 factor = vf32_splat(-1 / screen->step);
    vf32 worst = {0};
    for (size_t block = first; block < first + blocks; block++, codes += VEC_LANES * screen->d) {
        const lane_extents most = load_columns(screen, codes, true, (vf32 *)scratch);
        const rounded_squares sums =
            round_columns((vf32 *)scratch, screen->words, factor, screen->bytes, true,
                          screen->cells + block * screen->words * VEC_LANES, VEC_LANES);
        worst = vf32_max(sums.error, worst);
        const vf32 squared = screen->form == ESF_SCREEN_DISTANCE ? sums.length
                             : screen->form == ESF_SCREEN_GAPS   ? most.squared * factor * factor
                                                                 : vf32_splat(0);
        vf32_store(screen->bias + block * VEC_LANES, squared * 0.5F);
    }
    if (first + blocks == screen->blocks)
        blank_padding(screen);
    return error_of(screen, vf32_spread_max(worst), vf32_splat(screen->step),
                    vf32_splat(screen->length))[0];
}

/* A row's step is not so much finer than the codes' that a bias would overflow its key. */
VEC_INLINE float least_row_step(const esf_screen *screen) {
    return screen->form == ESF_SCREEN_DOT ? ESF_SHORTEST_LENGTH / SHORT_LENGTH
           : screen->bytes                ? screen->step / 4
                                          : screen->step;
}

VEC_INLINE vf32 length_if_bounded(const esf_screen *screen, vf32 length) {
    const float shortest = screen->form == ESF_SCREEN_DOT ? ESF_SHORTEST_LENGTH : 0;
    const vmask bounded = vf32_at_most(length, vf32_splat(ESF_LONGEST_LENGTH)) &
                          vf32_at_most(vf32_splat(shortest), length);
    return vf32_select(bounded, length, vf32_splat(NAN));
}

/* For the rows from `row` on. */
VEC_INLINE void find_offsets(const esf_screen *screen, esf_tile *tile, size_t row) {
    const size_t words = screen->bytes ? screen->words : 0;
    vi32 offset = {0};
    for (size_t first = 0; first < words; first += ESF_CHUNK_WORDS) {
        vi32 share = {0};
        for (size_t w = first; w < smaller(first + ESF_CHUNK_WORDS, words); w++)
            share = add_offset_share(share, vi32_load(tile->cells + w * TILE_ROWS + row));
        if (IN_CHUNKS)
            vi32_store(tile->chunk_sums + first / ESF_CHUNK_WORDS * TILE_ROWS + row,
                       negated_shorts(share));
        else
            offset += share;
    }
    vi32_store(tile->measures.offset + row, offset);
}

/* The rows share a step, so that a code's bias is one integer for all. The dot product has no bias,
 * and there each row has its own. */
static bool quantise(const esf_screen *screen, const float *rows, float *scratch, esf_tile *tile) {
    esf_row_measures *out = &tile->measures;
    vf32 steps[TILE_VECTORS];
    int bounded = 0;
    for (size_t v = 0; v < TILE_VECTORS; v++) {
        const lane_extents most = load_columns(screen, rows + v * VEC_LANES * screen->d, false,
                                               (vf32 *)scratch + v * screen->columns);
        const vf32 length = length_if_bounded(screen, length_of(&most));
        const vmask usable = vf32_is_number(length);
        steps[v] = vf32_max(vf32_keep(usable, finest_step(&most, length, screen->bytes, false)),
                            vf32_splat(least_row_step(screen)));
        bounded += __builtin_popcount(vmask_bits(usable));
        vf32_store(out->length + v * VEC_LANES, length);
        vf32_store(out->squared + v * VEC_LANES, most.squared);
    }
    if (bounded < TILE_ROWS / 2)
        return false;
    if (screen->form != ESF_SCREEN_DOT)
        steps[0] = steps[1] = vf32_spread_max(vf32_max(steps[0], steps[1]));
    for (size_t v = 0, row = 0; v < TILE_VECTORS; v++, row += VEC_LANES) {
        const rounded_squares sums =
            round_columns((vf32 *)scratch + v * screen->columns, screen->words, 1 / steps[v],
                          screen->bytes, false, tile->cells + row, TILE_ROWS);
        vf32_store(out->step + row, steps[v]);
        vf32_store(out->rounded_squared + row, sums.length * steps[v] * steps[v]);
        vf32_store(out->error + row,
                   error_of(screen, sums.error, steps[v], vf32_load(out->length + row)));
        find_offsets(screen, tile, row);
    }
    const float ratio = screen->step / steps[0][0];
    for (size_t block = 0; block < screen->blocks; block++)
        vi32_store(tile->start + block * VEC_LANES, starts_of(screen, block, ratio));
    return true;
}

#endif
