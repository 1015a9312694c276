/* Listing the blocks that a row must meet: those of its home group, then of its neighbours. */
#ifndef ESF_SIMD_SEARCH_LISTS_H
#define ESF_SIMD_SEARCH_LISTS_H

#include "simd/search/select.h"

#include <math.h>

/* Writes sixteen block numbers at a time, so that the usual group takes no branch. */
VEC_INLINE uint32_t append_group(const uint32_t *first_block, size_t group, uint32_t *list,
                                 uint32_t listed) {
    const uint32_t count = first_block[group + 1] - first_block[group];
    vi32 blocks = vi32_lane_numbers() + (int32_t)first_block[group];
    size_t written = 0;
    do {
        VEC_UNROLL
        for (size_t i = 0; i < ESF_MOST_LANES / VEC_LANES;
             i++, written += VEC_LANES, blocks += VEC_LANES)
            vi32_store(list + listed + written, blocks);
    } while (written < count);
    return listed + count;
}

static void list_home(const esf_sheet *centres, size_t n, const float *least,
                      const esf_group_tables *groups, uint32_t *home, const esf_sheet *target) {
    const esf_sheet sheet = *target;
    const size_t width = groups->stride;
    for (size_t row = 0; row < n; row++) {
        const float *estimates = centres->estimates + row * centres->stride;
        const vf32 wanted = vf32_splat(least[row]);
        vi32 found = {0};
        vi32 group = -vi32_lane_numbers();
        for (size_t first = 0; first < width; first += RUN) {
            VEC_UNROLL
            for (size_t at = first; at < first + RUN; at += VEC_LANES, group -= VEC_LANES)
                found =
                    vi32_min(found, (vi32)vf32_keep(vf32_equal(vf32_load(estimates + at), wanted),
                                                    (vf32)group));
        }
        home[row] = least[row] < INFINITY ? (uint32_t)-vi32_spread_min(found)[0] : 0;
    }
    for (size_t row = 0; row < n; row++) {
        sheet.listed[row] =
            append_group(groups->first_block, home[row], sheet.list + row * sheet.list_stride, 0);
        sheet.done[row] = 0;
        vf32_store(sheet.lane_least + row * VEC_LANES, vf32_splat(INFINITY));
    }
}

/* Here and in select_pairs, all rows are marked before any marks are followed: a mispredicted
 * branch then waits for one load, not for a chain of vector operations. */
static void list_neighbours(const esf_sheet *source, size_t n, const esf_homes *homes,
                            const esf_group_tables *tables, const esf_sheet *target) {
    const esf_sheet centres = *source;
    const esf_sheet sheet = *target;
    const esf_group_tables groups = *tables;
    uint64_t *mark = centres.marks;
    for (size_t row = 0; row < n; row++) {
        const float *estimates = centres.estimates + row * centres.stride;
        const float *extent = groups.extent + homes->group[row] * groups.stride;
        const float *separation = groups.separation + homes->group[row] * groups.stride;
        const vf32 reach = vf32_splat(homes->reach[row]);
        const vf32 at_home = vf32_splat(homes->at_home[row]);
        const vf32 limit = vf32_splat(homes->limit[row]);
        for (size_t first = 0; first < groups.stride; first += MARK_BITS) {
            uint64_t open = 0;
            for (size_t run = first; run < first + MARK_BITS && run < groups.stride; run += RUN) {
                vf32 allowed[ESF_BLOCKS_PER_RUN];
                VEC_UNROLL
                for (size_t b = 0, at = run; b < ESF_BLOCKS_PER_RUN; b++, at += VEC_LANES) {
                    const vf32 radius = vf32_load(groups.radius + at);
                    const vf32 by_ball = vf32_loose_madd(
                        vf32_loose_madd(radius, vf32_splat(0.5F), reach), radius, limit);
                    const vf32 by_plane = vf32_loose_madd(reach, vf32_load(separation + at),
                                                          vf32_load(extent + at) + at_home);
                    allowed[b] = vf32_min(by_ball, by_plane); /* which keeps the plane's NaN */
                }
                open |= bits_below(estimates + run, allowed) << (run - first);
            }
            *mark++ = open;
        }
    }
    mark = centres.marks;
    for (size_t row = 0; row < n; row++) {
        uint32_t listed = sheet.listed[row];
        for (size_t first = 0; first < groups.stride; first += MARK_BITS)
            for (uint64_t open = *mark++; open; open &= open - 1)
                listed = append_group(groups.first_block, first + (size_t)__builtin_ctzll(open),
                                      sheet.list + row * sheet.list_stride, listed);
        sheet.listed[row] = listed;
    }
}

#endif
