/* The kernels copy the structs that they are handed: a vector store could alias anything behind a
 * pointer, and would force it to be read again. */
#include "simd/search/estimate.h"
#include "simd/search/wide.h"

enum {
    RUN = ESF_BLOCKS_PER_RUN * VEC_LANES
};

VEC_INLINE vf32 centred_cells(const float *row, const float *centre, size_t j, size_t d) {
    return (j + VEC_LANES <= d ? vf32_load(row + j) : vf32_load_partial(row + j, d - j)) -
           vf32_load(centre + j);
}

VEC_INLINE vf32 centred_squares(const float *row, const float *centre, size_t d) {
    vf32 sums[2] = {0};
    size_t j = 0;
    for (; j + 2 * VEC_LANES <= d; j += 2 * VEC_LANES) {
        VEC_UNROLL
        for (size_t half = 0; half < 2; half++) {
            const size_t at = j + half * VEC_LANES;
            const vf32 x = vf32_load(row + at) - vf32_load(centre + at);
            sums[half] = vf32_loose_madd(x, x, sums[half]);
        }
    }
    for (; j < d; j += VEC_LANES) {
        const vf32 x = centred_cells(row, centre, j, d);
        sums[0] = vf32_loose_madd(x, x, sums[0]);
    }
    return sums[0] + sums[1];
}

static void quantise(const float *rows, size_t d, const float *centre, float least_step,
                     const esf_quantised *quantised) {
    const esf_quantised out = *quantised;
    for (size_t first = 0; first < out.n; first += VEC_LANES) {
        const size_t count = out.n - first < VEC_LANES ? out.n - first : VEC_LANES;
        vf32 squares[VEC_LANES];
        for (size_t i = 0; i < VEC_LANES; i++)
            squares[i] = i < count ? centred_squares(rows + (first + i) * d, centre, d) : (vf32){0};
        const vf32 length = vf32_sqrt(vf32_fold_each(squares));
        const vf32 step = vf32_max(vf32_splat(least_step), length * (1.0F / ESF_QUANTISED_LENGTH));
        const vf32 factor = 1 / step;
        vf32_store(out.length + first, length);
        vf32_store(out.step + first, step);
        for (size_t i = 0; i < count; i++) {
            const float *row = rows + (first + i) * d;
            int16_t *cells = out.cells + (first + i) * out.stride;
            size_t j = 0;
            for (; j < d; j += VEC_LANES)
                vf32_store_rounded(cells + j, centred_cells(row, centre, j, d) * factor[i]);
            for (; j < out.stride; j += VEC_LANES)
                vf32_store_rounded(cells + j, (vf32){0});
        }
    }
}

static void estimate_all(const esf_quantised *quantised, const esf_packed *packed,
                         const esf_sheet *target) {
    const esf_quantised rows = *quantised;
    const esf_packed codes = *packed;
    const esf_sheet sheet = *target;
    const uint32_t blocks = (uint32_t)codes.blocks;
    const uint32_t padded = (blocks + ESF_BLOCKS_PER_RUN - 1) & -(uint32_t)ESF_BLOCKS_PER_RUN;
    for (size_t row = 0; row < rows.n; row++) {
        sheet.done[row] = padded;
        vf32_store(sheet.lane_least + row * VEC_LANES, vf32_splat(INFINITY));
        for (size_t block = blocks; block < padded; block++)
            vf32_store(sheet.estimates + row * sheet.stride + block * VEC_LANES,
                       vf32_splat(INFINITY));
    }
    /* Blocks stay in the L1 cache while all the rows pass. */
    const size_t tiled = rows.n - rows.n % TILE_ROWS;
    uint32_t block = 0;
    for (; block + TILE_BLOCKS <= blocks; block += TILE_BLOCKS)
        for (size_t row = 0; row < tiled; row += TILE_ROWS)
            estimate_tile(&rows, row, TILE_ROWS, &codes, (uint32_t[]){block, block + 1},
                          TILE_BLOCKS, &sheet, block);
    for (size_t row = 0; block < blocks && row < tiled; row += TILE_ROWS)
        estimate_tile(&rows, row, TILE_ROWS, &codes, &block, 1, &sheet, block);
    for (block = 0; tiled < rows.n && block < blocks; block += ESF_BLOCKS_PER_RUN) {
        uint32_t run[ESF_BLOCKS_PER_RUN];
        for (uint32_t b = 0; b < ESF_BLOCKS_PER_RUN; b++)
            run[b] = block + b < blocks ? block + b : blocks;
        for (size_t row = tiled; row < rows.n; row++)
            estimate_tile(&rows, row, 1, &codes, run, ESF_BLOCKS_PER_RUN, &sheet, block);
    }
}

static void estimate_listed(const esf_quantised *quantised, const esf_packed *packed,
                            const esf_sheet *target) {
    const esf_quantised rows = *quantised;
    const esf_packed codes = *packed;
    const esf_sheet sheet = *target;
    for (size_t row = 0; row < rows.n; row++) {
        uint32_t *list = sheet.list + row * sheet.list_stride;
        const uint32_t listed = sheet.listed[row];
        for (size_t b = 0; b < ESF_BLOCKS_PER_RUN; b++)
            list[listed + b] = (uint32_t)codes.blocks;
        uint32_t done = sheet.done[row];
        for (; done < listed; done += ESF_BLOCKS_PER_RUN)
            estimate_tile(&rows, row, 1, &codes, list + done, ESF_BLOCKS_PER_RUN, &sheet, done);
        sheet.done[row] = sheet.listed[row] = done;
    }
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

/* Writes a whole vector of block numbers at a time, so that the usual group takes no branch. */
VEC_INLINE uint32_t append_group(const uint32_t *first_block, size_t group, uint32_t *list,
                                 uint32_t listed) {
    const uint32_t count = first_block[group + 1] - first_block[group];
    uint32_t written = 0;
    do {
        vi32_store(list + listed + written,
                   vi32_lane_numbers() + (int32_t)(first_block[group] + written));
        written += VEC_LANES;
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
        vi32 group = vi32_lane_numbers();
        for (size_t first = 0; first < width; first += VEC_LANES, group += VEC_LANES)
            found = vi32_select(vf32_equal(vf32_load(estimates + first), wanted), -group, found);
        home[row] = least[row] < INFINITY ? (uint32_t)-vi32_spread_min(found)[0] : 0;
    }
    for (size_t row = 0; row < n; row++) {
        sheet.listed[row] =
            append_group(groups->first_block, home[row], sheet.list + row * sheet.list_stride, 0);
        sheet.done[row] = 0;
        vf32_store(sheet.lane_least + row * VEC_LANES, vf32_splat(INFINITY));
    }
}

static void list_neighbours(const esf_sheet *centres, size_t n, const uint32_t *home,
                            const float *reach, const float *limit, const esf_group_tables *tables,
                            const esf_sheet *target) {
    const esf_sheet sheet = *target;
    const esf_group_tables groups = *tables;
    for (size_t row = 0; row < n; row++) {
        const float *estimates = centres->estimates + row * centres->stride;
        const float *extent = groups.extent + home[row] * groups.stride;
        const float *separation = groups.separation + home[row] * groups.stride;
        const vf32 row_reach = vf32_splat(reach[row]);
        const vf32 row_limit = vf32_splat(limit[row]);
        uint32_t listed = sheet.listed[row];
        for (size_t first = 0; first < groups.stride; first += 64) {
            uint64_t open = 0;
            for (size_t at = first; at < first + 64 && at < groups.stride; at += VEC_LANES) {
                const vf32 allowed = vf32_loose_madd(row_reach, vf32_load(separation + at),
                                                     vf32_load(extent + at) + row_limit);
                open |= (uint64_t)vmask_bits(vf32_at_most(vf32_load(estimates + at), allowed))
                        << (at - first);
            }
            for (; open; open &= open - 1)
                listed = append_group(groups.first_block, first + (size_t)__builtin_ctzll(open),
                                      sheet.list + row * sheet.list_stride, listed);
        }
        sheet.listed[row] = listed;
    }
}

/* Which run holds a survivor cannot be predicted, so they are noted without a branch. */
VEC_INLINE size_t runs_with_survivors(const esf_sheet *sheet, size_t n, const float *limit,
                                      esf_pair *runs) {
    size_t count = 0;
    for (uint32_t row = 0; row < n; row++) {
        const float *estimates = sheet->estimates + row * sheet->stride;
        const vf32 row_limit = vf32_splat(limit[row]);
        const uint32_t end = sheet->done[row] * VEC_LANES;
        for (uint32_t place = 0; place < end; place += RUN) {
            vf32 least = vf32_load(estimates + place);
            VEC_UNROLL
            for (size_t b = 1; b < ESF_BLOCKS_PER_RUN; b++)
                least = vf32_min(least, vf32_load(estimates + place + b * VEC_LANES));
            runs[count] = (esf_pair){row, place};
            count += vmask_bits(vf32_less(least, row_limit)) != 0;
        }
    }
    return count;
}

static size_t select_pairs(const esf_sheet *source, size_t n, const float *limit,
                           const uint32_t *code, esf_pair *runs, esf_pair *pairs) {
    const esf_sheet sheet = *source;
    const esf_pair *end = runs + runs_with_survivors(&sheet, n, limit, runs);
    size_t count = 0;
    for (const esf_pair *run = runs; run < end; run++) {
        const uint32_t row = run->row;
        const float *estimates = sheet.estimates + row * sheet.stride + run->code;
        uint64_t below = 0;
        VEC_UNROLL
        for (size_t at = 0; at < RUN; at += VEC_LANES)
            below |=
                (uint64_t)vmask_bits(vf32_less(vf32_load(estimates + at), vf32_splat(limit[row])))
                << at;
        for (; below; below &= below - 1) {
            uint32_t slot = run->code + (uint32_t)__builtin_ctzll(below);
            if (sheet.list)
                slot = sheet.list[row * sheet.list_stride + slot / VEC_LANES] * VEC_LANES +
                       slot % VEC_LANES;
            pairs[count++] = (esf_pair){row, code[slot]};
        }
    }
    return count;
}

static void exact_costs(const esf_pairing *source, esf_pair *pairs, size_t count, float *costs) {
    const esf_pairing pairing = *source;
    for (size_t i = count; i % VEC_LANES != 0; i++)
        pairs[i] = pairs[count - 1];
    for (size_t first = 0; first < count; first += VEC_LANES) {
        const float *rows[VEC_LANES];
        const float *codes[VEC_LANES];
        VEC_UNROLL
        for (size_t lane = 0; lane < VEC_LANES; lane++) {
            rows[lane] = pairing.rows + pairs[first + lane].row * pairing.d;
            codes[lane] = pairing.codes + pairs[first + lane].code * pairing.d;
        }
        vf32_store(costs + first, pairing.dot ? pair_costs(rows, codes, pairing.d, true, false)
                                              : pair_costs(rows, codes, pairing.d, false, false));
    }
}

const esf_screen_kernels VEC_NAME(esf_screen_kernels) = {
    VEC_LANES, quantise,        estimate_all, estimate_listed, least_estimates,
    list_home, list_neighbours, select_pairs, exact_costs};
