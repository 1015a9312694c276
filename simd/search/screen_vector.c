/* The kernels copy the structs that they are handed: a vector store could alias anything behind a
 * pointer, and would force it to be read again. */
#include "simd/search/estimate.h"
#include "simd/search/podium.h"
#include "simd/search/wide.h"

enum {
    RUN = ESF_BLOCKS_PER_RUN * VEC_LANES,
    MARK_BITS = 64
};

static const float STEP_PER_LENGTH = 1.0F / ESF_QUANTISED_LENGTH;

VEC_INLINE vf32 centred_tail(const float *row, const float *centre, size_t j, size_t d) {
    return vf32_load_partial(row + j, d - j) - vf32_load(centre + j);
}

/* Lane i is the length of row i. Rows go side by side, so that they share the loop and the centre.
 */
VEC_INLINE vf32 centred_lengths(const float *rows, size_t count, size_t d, const float *centre) {
    vf32 squares[VEC_LANES] = {0};
    size_t j = 0;
    for (; j + VEC_LANES <= d; j += VEC_LANES) {
        VEC_UNROLL
        for (size_t i = 0; i < count; i++) {
            const vf32 x = vf32_load(rows + i * d + j) - vf32_load(centre + j);
            squares[i] = vf32_loose_madd(x, x, squares[i]);
        }
    }
    VEC_UNROLL
    for (size_t i = 0; j < d && i < count; i++) {
        const vf32 x = centred_tail(rows + i * d, centre, j, d);
        squares[i] = vf32_loose_madd(x, x, squares[i]);
    }
    return vf32_sqrt(count == 1 ? vf32_splat(vf32_fold(squares[0])) : vf32_fold_each(squares));
}

VEC_INLINE void round_rows(const float *rows, size_t count, size_t d, const float *centre,
                           const float *factor, int16_t *restrict cells, size_t stride) {
    size_t j = 0;
    for (; j + VEC_LANES <= d; j += VEC_LANES) {
        const vf32 middle = vf32_load(centre + j);
        VEC_UNROLL
        for (size_t i = 0; i < count; i++)
            vf32_store_rounded(cells + i * stride + j,
                               (vf32_load(rows + i * d + j) - middle) * factor[i]);
    }
    for (size_t i = 0; j < stride && i < count; i++)
        vf32_store_rounded(cells + i * stride + j,
                           centred_tail(rows + i * d, centre, j, d) * factor[i]);
}

/* Lengths are followed by a vector of room. */
VEC_INLINE float longest_finite(float *lengths, size_t count) {
    vf32_store(lengths + count, vf32_splat(0));
    vf32 negated = {0};
    for (size_t i = 0; i < count; i += VEC_LANES) {
        const vf32 length = vf32_load(lengths + i);
        negated = vf32_min(vf32_keep(vf32_less(length, vf32_splat(INFINITY)), -length), negated);
    }
    return -vf32_spread_min(negated)[0];
}

static void quantise(const float *rows, size_t d, const float *centre, float least_step,
                     const esf_quantised *quantised) {
    const esf_quantised out = *quantised;
    for (size_t first = 0; first < out.n; first += ESF_BATCH_ROWS) {
        const size_t end = out.n - first < ESF_BATCH_ROWS ? out.n : first + ESF_BATCH_ROWS;
        const size_t tiled = end - end % VEC_LANES;
        for (size_t i = first; i < tiled; i += VEC_LANES)
            vf32_store(out.length + i, centred_lengths(rows + i * d, VEC_LANES, d, centre));
        for (size_t i = tiled; i < end; i++)
            vf32_store(out.length + i, centred_lengths(rows + i * d, 1, d, centre));
        if (out.one_step)
            least_step = fmaxf(least_step, longest_finite(out.length, out.n) * STEP_PER_LENGTH);
        float factor[ESF_BATCH_ROWS];
        for (size_t i = first; i < end; i += VEC_LANES) {
            const vf32 step =
                vf32_max(vf32_splat(least_step), vf32_load(out.length + i) * STEP_PER_LENGTH);
            vf32_store(out.step + i, step);
            vf32_store(factor + (i - first), 1 / step);
        }
        size_t i = first;
        for (; i + 4 <= end; i += 4)
            round_rows(rows + i * d, 4, d, centre, factor + (i - first), out.cells + i * out.stride,
                       out.stride);
        for (; i < end; i++)
            round_rows(rows + i * d, 1, d, centre, factor + (i - first), out.cells + i * out.stride,
                       out.stride);
    }
}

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

/* The lanes of a run that are below their limits, as bits. */
VEC_INLINE uint64_t bits_below(const float *run, const vf32 limits[ESF_BLOCKS_PER_RUN]) {
    uint64_t bits = 0;
    VEC_UNROLL
    for (size_t b = 0; b < ESF_BLOCKS_PER_RUN; b++)
        bits |= (uint64_t)vmask_bits(vf32_less(vf32_load(run + b * VEC_LANES), limits[b]))
                << b * VEC_LANES;
    return bits;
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

VEC_INLINE void repeat_last_pair(esf_pair *pairs, size_t count) {
    for (size_t i = count; i % VEC_LANES != 0; i++)
        pairs[i] = pairs[count - 1];
}

/* Several pairs at a time, so that their codes' cache misses overlap. */
static void pair_products(const esf_quantised *rows, const esf_quantised *codes, esf_pair *pairs,
                          size_t count, float *products) {
    const size_t stride = rows->stride;
    repeat_last_pair(pairs, count);
    for (size_t first = 0; first < count; first += 4) {
        const int16_t *x[4];
        const int16_t *w[4];
        vi32 sums[4] = {0};
        for (size_t i = 0; i < 4; i++) {
            x[i] = rows->cells + pairs[first + i].row * stride;
            w[i] = codes->cells + pairs[first + i].code * stride;
        }
        size_t j = 0;
        for (; j + 2 * VEC_LANES <= stride; j += 2 * VEC_LANES) {
            VEC_UNROLL
            for (size_t i = 0; i < 4; i++)
                sums[i] = vi32_add_pair_products(sums[i], vi32_load(x[i] + j), vi32_load(w[i] + j));
        }
        /* Half a vector may be left: it is the upper half of the row's last whole vector. */
        const vmask upper = vi32_less(vi32_splat(VEC_LANES / 2 - 1), vi32_lane_numbers());
        VEC_UNROLL
        for (size_t i = 0; i < 4; i++) {
            if (j < stride)
                sums[i] = vi32_add_pair_products(
                    sums[i], vi32_select(upper, vi32_load(x[i] + j - VEC_LANES), vi32_splat(0)),
                    vi32_load(w[i] + j - VEC_LANES));
            int32_t product = 0;
            for (size_t lane = 0; lane < VEC_LANES; lane++)
                product += sums[i][lane];
            products[first + i] = (float)product;
        }
    }
}

static void exact_costs(const esf_pairing *source, esf_pair *pairs, size_t count, float *costs) {
    const esf_pairing pairing = *source;
    repeat_last_pair(pairs, count);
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
    VEC_LANES, PODIUM_ROWS,     quantise,     estimate_all, estimate_listed, least_estimates,
    list_home, list_neighbours, select_pairs, find_podiums, pair_products,   exact_costs};
