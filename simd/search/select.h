/* Picking the pairs whose keys lie in their row's range. Comparisons go to a bitmap, and its set
 * bits to a list, with no branch that depends on a key. */
#ifndef ESF_SIMD_SEARCH_SELECT_H
#define ESF_SIMD_SEARCH_SELECT_H

#include "simd/search/estimate.h"

enum {
    WORD_BITS = 64
};

/* Both vectors' conditions, as bits of a bitmap. All the supported CPUs are little-endian. */
VEC_INLINE void mark(uint64_t *bits, size_t tile_row_set, vmask first, vmask second) {
    char *to = (char *)bits + tile_row_set * (TILE_ROWS / 8);
    const uint16_t halves[2] = {(uint16_t)vmask_bits(first), (uint16_t)vmask_bits(second)};
    if (VEC_LANES == 4) {
        *to = (char)(halves[0] | halves[1] << 4);
    } else {
        memcpy(to, &halves[0], VEC_LANES / 8);
        memcpy(to + VEC_LANES / 8, &halves[1], VEC_LANES / 8);
    }
}

/* Lists the places of the set bits among the first `count`; the rest of their word is clear. The
 * words that are not empty form a queue, which each leaves with its lowest bit, to rejoin it if it
 * has more. */
static size_t list_bits(const esf_selection *selection, size_t count, uint32_t *restrict listed) {
    uint64_t *restrict bits = selection->bits;
    uint32_t *restrict places = selection->places;
    const size_t most = selection->most;
    size_t queued = 0;
    for (size_t place = 0; place < count; place += WORD_BITS) {
        const uint64_t word = bits[place / WORD_BITS];
        bits[queued] = word;
        places[queued] = (uint32_t)place;
        queued += word != 0;
    }
    size_t found = 0;
    for (; found < queued && found < most; found++) {
        const uint64_t word = bits[found];
        const uint32_t place = places[found];
        listed[found] = place + (uint32_t)__builtin_ctzll(word);
        bits[queued] = word & (word - 1);
        places[queued] = place;
        queued += (word & (word - 1)) != 0;
    }
    return found < queued ? SIZE_MAX : found;
}

VEC_INLINE vmask in_range(vi32 key, vi32 low, vi32 past_high) {
    return vi32_less(low, key) & vi32_less(key, past_high);
}

VEC_INLINE void mark_slots(const int32_t *keys, size_t slots, const esf_key_range *range,
                           bool from_low, uint64_t *bits) {
    const vi32 low[2] = {vi32_load(range->low), vi32_load(range->low + VEC_LANES)};
    const vi32 past[2] = {vi32_load(range->high) + 1, vi32_load(range->high + VEC_LANES) + 1};
    bits[(slots - 1) * TILE_ROWS / WORD_BITS] = 0;
    _Pragma("GCC unroll 4") for (size_t slot = 0; slot < slots; slot++, keys += TILE_ROWS) {
        const vi32 key[2] = {vi32_load(keys), vi32_load(keys + VEC_LANES)};
        if (from_low)
            mark(bits, slot, in_range(key[0], low[0], past[0]), in_range(key[1], low[1], past[1]));
        else
            mark(bits, slot, vi32_less(key[0], past[0]), vi32_less(key[1], past[1]));
    }
}

/* Multiplies each listed block with its row, and marks the codes in range. */
VEC_INLINE void mark_codes(const esf_screen *screen, const esf_tile *tile,
                           const esf_key_range *range, const esf_pair *listed, size_t count,
                           uint64_t *bits, product_kind kind) {
    const operands in = operands_of(screen, tile);
    for (size_t first = 0; first < count; first += BLOCKS_AT_ONCE) {
        size_t row[BLOCKS_AT_ONCE];
        size_t block[BLOCKS_AT_ONCE];
        vi32 keys[BLOCKS_AT_ONCE];
        VEC_UNROLL
        for (size_t i = 0; i < BLOCKS_AT_ONCE; i++) {
            row[i] = listed[first + i] % TILE_ROWS;
            block[i] = listed[first + i] / TILE_ROWS;
            keys[i] = vi32_load(in.start + block[i] * VEC_LANES);
        }
        keys_of_blocks(&in, TILE_ROWS, row, block, kind, keys);
        vmask found[BLOCKS_AT_ONCE];
        VEC_UNROLL
        for (size_t i = 0; i < BLOCKS_AT_ONCE; i++)
            found[i] = in_range(keys[i], vi32_splat(range->low[row[i]]),
                                vi32_splat(range->high[row[i]]) + 1);
        mark(bits, first / 2, found[0], found[1]);
        mark(bits, first / 2 + 1, found[2], found[3]);
    }
}

static size_t select_pairs(const esf_screen *screen, const esf_tile *tile,
                           const esf_key_range *range, const esf_selection *selection) {
    const size_t slots = slots_of(screen, tile);
    uint64_t *bits = selection->bits;
    esf_pair *pairs = selection->pairs;
    esf_pair *listed = selection->listed;
    if (!tile->by_blocks) {
        if (range->above_low)
            mark_slots(tile->keys, slots, range, true, bits);
        else
            mark_slots(tile->keys, slots, range, false, bits);
        return list_bits(selection, slots * TILE_ROWS, pairs);
    }
    mark_slots(tile->keys, slots, range, false, bits);
    const size_t blocks = list_bits(selection, slots * TILE_ROWS, listed);
    if (blocks == SIZE_MAX)
        return SIZE_MAX;
    memset(listed + blocks, 0, BLOCKS_AT_ONCE * sizeof *listed);
    WITH_PRODUCT_KIND(screen, mark_codes, screen, tile, range, listed, blocks, bits);
    const size_t marked = blocks * VEC_LANES;
    bits[marked / WORD_BITS] &= ((uint64_t)1 << marked % WORD_BITS) - 1;
    const size_t count = list_bits(selection, marked, pairs);
    for (size_t i = 0; count != SIZE_MAX && i < count; i++) {
        const esf_pair block = listed[pairs[i] / VEC_LANES];
        pairs[i] =
            (block / TILE_ROWS * VEC_LANES + pairs[i] % VEC_LANES) * TILE_ROWS + block % TILE_ROWS;
    }
    return count;
}

#endif
