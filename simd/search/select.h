/* Picking from a sheet the pairs whose estimates are below their row's limit. */
#ifndef ESF_SIMD_SEARCH_SELECT_H
#define ESF_SIMD_SEARCH_SELECT_H

#include "simd/search/screen.h"
#include "simd/vec/vec.h"

enum {
    RUN = ESF_BLOCKS_PER_RUN * VEC_LANES,
    MARK_BITS = 64
};

/* The lanes of a run that are below their limits, as bits. */
VEC_INLINE uint64_t bits_below(const float *run, const vf32 limits[ESF_BLOCKS_PER_RUN]) {
    uint64_t bits = 0;
    VEC_UNROLL
    for (size_t b = 0; b < ESF_BLOCKS_PER_RUN; b++)
        bits |= (uint64_t)vmask_bits(vf32_less(vf32_load(run + b * VEC_LANES), limits[b]))
                << b * VEC_LANES;
    return bits;
}

/* One bit for each run that holds a survivor. */
VEC_INLINE void mark_runs(const esf_sheet *sheet, size_t n, const float *limit) {
    uint64_t *mark = sheet->marks;
    for (size_t row = 0; row < n; row++) {
        const float *estimates = sheet->estimates + row * sheet->stride;
        const vf32 row_limit = vf32_splat(limit[row]);
        const size_t runs = sheet->done[row] / ESF_BLOCKS_PER_RUN;
        for (size_t first = 0; first < runs; first += MARK_BITS) {
            const float *start = estimates + first * RUN;
            const float *run =
                estimates + (runs < first + MARK_BITS ? runs : first + MARK_BITS) * RUN;
            uint64_t bits = 0;
            do {
                run -= RUN;
                vf32 least = vf32_load(run);
                for (size_t b = 1; b < ESF_BLOCKS_PER_RUN; b++)
                    least = vf32_min(least, vf32_load(run + b * VEC_LANES));
                bits = 2 * bits + (vmask_bits(vf32_less(least, row_limit)) != 0);
            } while (run > start);
            *mark++ = bits;
        }
    }
}

static size_t select_pairs(const esf_sheet *source, size_t n, const float *limit,
                           const uint32_t *code, size_t most, esf_pair *pairs) {
    const esf_sheet sheet = *source;
    mark_runs(&sheet, n, limit);
    const uint64_t *mark = sheet.marks;
    esf_pair *pair = pairs;
    for (uint32_t row = 0; row < n && (size_t)(pair - pairs) <= most; row++) {
        const float *estimates = sheet.estimates + row * sheet.stride;
        const vf32 x = vf32_splat(limit[row]);
        const size_t runs = sheet.done[row] / ESF_BLOCKS_PER_RUN;
        for (size_t first = 0; first < runs; first += MARK_BITS) {
            for (uint64_t marked = *mark++; marked; marked &= marked - 1) {
                const size_t place = (first + (size_t)__builtin_ctzll(marked)) * RUN;
                for (uint64_t below = bits_below(estimates + place, (vf32[]){x, x, x, x}); below;
                     below &= below - 1)
                    *pair++ = (esf_pair){row, (uint32_t)(place + (size_t)__builtin_ctzll(below))};
            }
        }
    }
    for (esf_pair *p = pairs; sheet.list && p < pair; p++)
        p->code = code[sheet.list[p->row * sheet.list_stride + p->code / VEC_LANES] * VEC_LANES +
                       p->code % VEC_LANES];
    return (size_t)(pair - pairs);
}

#endif
