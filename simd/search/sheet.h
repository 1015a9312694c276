/* Filling a sheet with rows' estimates, against all codes or the listed blocks. */
#ifndef ESF_SIMD_SEARCH_SHEET_H
#define ESF_SIMD_SEARCH_SHEET_H

#include "simd/search/estimate.h"

/* Not inlined, or the compiler runs out of registers for the tile's addresses. */
__attribute__((noinline)) static void estimate_full_tile(estimation *restrict job, size_t row,
                                                         uint32_t block) {
    estimate_tile(job, row, TILE_ROWS, (uint32_t[]){block, block + 1}, TILE_BLOCKS, block);
}

__attribute__((noinline)) static void estimate_half_tile(estimation *restrict job, size_t row,
                                                         uint32_t block) {
    estimate_tile(job, row, TILE_ROWS, &block, 1, block);
}

/* Blocks stay in the L1 cache while all the rows pass. */
static void estimate_tiles(estimation *job) {
    const size_t tiled = job->rows.n - job->rows.n % TILE_ROWS;
    uint32_t block = 0;
    for (; block + TILE_BLOCKS <= job->codes.blocks; block += TILE_BLOCKS)
        for (size_t row = 0; row < tiled; row += TILE_ROWS)
            estimate_full_tile(job, row, block);
    for (size_t row = 0; block < job->codes.blocks && row < tiled; row += TILE_ROWS)
        estimate_half_tile(job, row, block);
}

static void estimate_all(const esf_quantised *rows, const esf_packed *codes, const esf_sheet *sheet,
                         esf_upcoming upcoming) {
    estimation job = {*rows, *codes, *sheet, {upcoming.start, 0}};
    const uint32_t blocks = (uint32_t)codes->blocks;
    const uint32_t padded = (blocks + ESF_BLOCKS_PER_RUN - 1) & -(uint32_t)ESF_BLOCKS_PER_RUN;
    for (size_t row = 0; row < job.rows.n; row++) {
        job.sheet.done[row] = padded;
        vf32_store(job.sheet.lane_least + row * VEC_LANES, vf32_splat(INFINITY));
        float *end = job.sheet.estimates + row * job.sheet.stride + (size_t)padded * VEC_LANES;
        VEC_UNROLL
        for (size_t b = 1; b < ESF_BLOCKS_PER_RUN; b++)
            vf32_store(end - b * VEC_LANES, vf32_splat(INFINITY));
    }
    const size_t tiles = job.rows.n / TILE_ROWS;
    if (tiles > 0) {
        const size_t steps = tiles * ((blocks + 1) / TILE_BLOCKS) * codes->pairs;
        job.ahead.step = (upcoming.bytes + steps / 2) / steps;
        estimate_tiles(&job);
    }
    for (uint32_t block = 0; tiles * TILE_ROWS < job.rows.n && block < blocks;
         block += ESF_BLOCKS_PER_RUN) {
        uint32_t run[ESF_BLOCKS_PER_RUN];
        for (uint32_t b = 0; b < ESF_BLOCKS_PER_RUN; b++)
            run[b] = block + b < blocks ? block + b : blocks;
        for (size_t row = tiles * TILE_ROWS; row < job.rows.n; row++)
            estimate_tile(&job, row, 1, run, ESF_BLOCKS_PER_RUN, block);
    }
}

VEC_INLINE void estimate_runs(estimation *job, size_t pairs) {
    job->codes.pairs = pairs;
    const esf_sheet *sheet = &job->sheet;
    for (size_t row = 0; row < job->rows.n; row++) {
        const uint32_t *list = sheet->list + row * sheet->list_stride;
        const size_t listed = sheet->listed[row];
        size_t done = sheet->done[row];
        for (; done < listed; done += ESF_BLOCKS_PER_RUN)
            estimate_tile(job, row, 1, list + done, ESF_BLOCKS_PER_RUN, done);
        sheet->done[row] = sheet->listed[row] = (uint32_t)done;
    }
}

static void estimate_listed(const esf_quantised *rows, const esf_packed *codes,
                            const esf_sheet *sheet) {
    estimation job = {*rows, *codes, *sheet, {0}};
    for (size_t row = 0; row < job.rows.n; row++)
        vi32_store(job.sheet.list + row * job.sheet.list_stride + job.sheet.listed[row],
                   vi32_splat((int32_t)job.codes.blocks));
    WITH_CONSTANT_PAIRS(job, estimate_runs)
}

/* Lanes hold different codes, so the second least lane is no less than the second least code. */
static void least_estimates(const esf_sheet *sheet, size_t n, size_t rank, float *least) {
    const float *lane_least = sheet->lane_least;
    for (size_t row = 0; row < n; row++) {
        const vf32 lanes = vf32_load(lane_least + row * VEC_LANES);
        vf32 lowest = vf32_spread_min(lanes);
        if (rank == 2) {
            const vmask first = vf32_equal(lanes, lowest);
            const unsigned ties = vmask_bits(first);
            if ((ties & (ties - 1)) == 0)
                lowest = vf32_spread_min(vf32_select(first, vf32_splat(INFINITY), lanes));
        }
        least[row] = lowest[0];
    }
}

#endif
