/* Filter and refine, a tile of rows at a time. The screen gives every code a key. A row's count-th
 * lowest key then limits those of its contenders, and the definition ranks the codes within the
 * limit. With scales the lowest keys' codes are worked out first, since their exact costs give a
 * limit that is half as far above. */
#include "core/search/screen.h"
#include "core/search/strategies.h"

#include <math.h>

enum {
    /* Codes that outgrow the L2 cache are met a panel at a time, by several tiles. */
    PANEL_WORDS = 1 << 16,
    CACHED_WORDS = 1 << 18,
    MOST_TILES = 4,
    SPARE_PLACES = 48 /* in the sorting tables, beyond twice the count */
};

typedef struct {
    const esf_search_shape *shape;
    const esf_screen *screen;
    const esf_screen_kernels *kernels;
    size_t height, tile_count, most_places;
    unsigned shift;
    esf_tile tiles[MOST_TILES];
    float *padded;
    int32_t *folded_keys;
    esf_selection selection;
    float *costs; /* of each pair */
    /* [place][row], for more than two places */
    float *sorted_costs;
    uint32_t *sorted_codes;
} tile_work;

static void lay_out(tile_work *work, bool by_top_keys, esf_scratch *scratch) {
    const esf_screen *screen = work->screen;
    const size_t height = work->height;
    const size_t count = work->shape->count;
    const bool by_blocks = esf_keys_by_blocks(work->shape, screen->bytes);
    const size_t codes = screen->blocks * work->kernels->lanes;
    const size_t slots = by_top_keys ? 0 : by_blocks ? screen->blocks : codes;
    for (esf_tile *tile = work->tiles; tile < work->tiles + work->tile_count; tile++) {
        tile->cells = ESF_TAKE(scratch, int32_t, screen->words * height);
        tile->chunk_sums =
            ESF_TAKE(scratch, int32_t, (screen->words / ESF_CHUNK_WORDS + 1) * height);
        tile->start = ESF_TAKE(scratch, int32_t, codes);
        tile->keys = ESF_TAKE(scratch, int32_t, slots * height);
        tile->by_blocks = by_blocks;
        tile->start_step = 0;
    }
    work->padded = ESF_TAKE(scratch, float, height * screen->d + 4);
    /* With more survivors than these, the tile is better left to a finer strategy. */
    const size_t most = by_top_keys ? 0 : height * (2 * count + 4 + screen->k / 8);
    work->selection.most = most;
    work->selection.pairs = ESF_TAKE(scratch, esf_pair, most + ESF_MOST_LANES);
    work->selection.listed = ESF_TAKE(scratch, esf_pair, most + ESF_MOST_LANES);
    work->selection.bits = ESF_TAKE(scratch, uint64_t, 2 * most + slots + 2);
    work->selection.places = ESF_TAKE(scratch, uint32_t, 2 * most + slots + 2);
    work->costs = ESF_TAKE(scratch, float, most + ESF_MOST_LANES);
    work->most_places = count > 2 ? 2 * count + SPARE_PLACES : 0;
    work->folded_keys = ESF_TAKE(scratch, int32_t, 2 * work->most_places * height);
    work->sorted_costs = ESF_TAKE(scratch, float, (work->most_places + 1) * height);
    work->sorted_codes = ESF_TAKE(scratch, uint32_t, (work->most_places + 1) * height);
}

static void keep_best_two(const tile_work *work, size_t pairs, const esf_batch *out) {
    const esf_pair *pair = work->selection.pairs;
    const size_t count = work->shape->count;
    const bool dot = work->screen->form == ESF_SCREEN_DOT;
    esf_candidate best[2][ESF_MOST_TILE_ROWS];
    for (size_t row = 0; row < ESF_MOST_TILE_ROWS; row++)
        best[0][row] = best[1][row] = ESF_NO_CANDIDATE;
    for (size_t i = 0; i < pairs; i++) {
        const size_t row = pair[i] & (work->height - 1);
        const esf_candidate offered = esf_candidate_of(work->costs[i], pair[i] >> work->shift);
        const esf_candidate held = best[0][row];
        best[0][row] = offered < held ? offered : held;
        if (count == 2) {
            const esf_candidate loser = offered < held ? held : offered;
            best[1][row] = loser < best[1][row] ? loser : best[1][row];
        }
    }
    for (size_t place = 0; place < count; place++) {
        uint32_t *restrict index = out->index + place * out->stride;
        float *restrict score = out->score + place * out->stride;
        for (size_t row = 0; row < work->height; row++) {
            index[row] = (uint32_t)best[place][row];
            score[row] = esf_flip_if(dot, esf_candidate_cost(best[place][row]));
        }
    }
}

/* Pairs that cost more than their row's `worst` are out. A row with too many others is left. */
static void sort_survivors(const tile_work *work, size_t pairs, const float *worst,
                           const esf_batch *out) {
    const esf_pair *pair = work->selection.pairs;
    const size_t height = work->height;
    const size_t count = work->shape->count;
    const bool dot = work->screen->form == ESF_SCREEN_DOT;
    float *costs = work->sorted_costs;
    uint32_t *codes = work->sorted_codes;
    size_t filled[ESF_MOST_TILE_ROWS] = {0};
    for (size_t i = 0; i < pairs; i++) {
        const size_t row = pair[i] & (height - 1);
        const size_t at = esf_min(filled[row], work->most_places) * height + row;
        costs[at] = work->costs[i];
        codes[at] = pair[i] >> work->shift;
        filled[row] += work->costs[i] <= worst[row];
    }
    size_t places = count;
    for (size_t row = 0; row < height; row++) {
        filled[row] = filled[row] > work->most_places ? 0 : filled[row];
        places = esf_max(places, filled[row]);
    }
    for (size_t row = 0; row < height; row++) {
        for (size_t at = filled[row] * height + row; at < places * height; at += height) {
            costs[at] = INFINITY;
            codes[at] = UINT32_MAX;
        }
    }
    work->kernels->sort(costs, codes, places);
    for (size_t place = 0; place < count; place++) {
        memcpy(out->index + place * out->stride, codes + place * height, height * sizeof *codes);
        for (size_t row = 0; row < height; row++)
            out->score[place * out->stride + row] = esf_flip_if(dot, costs[place * height + row]);
    }
}

/* Adds the pairs in range to the `known` ones, with their costs. SIZE_MAX if there are too many. */
static size_t refine(const tile_work *work, const esf_tile *tile, const esf_key_range *range,
                     const float *rows, size_t known) {
    esf_selection rest = work->selection;
    rest.pairs += known;
    rest.most -= known;
    const size_t found = work->kernels->select(work->screen, tile, range, &rest);
    if (found == SIZE_MAX)
        return SIZE_MAX;
    work->kernels->costs(work->screen, rows, work->shift, rest.pairs, found, work->costs + known);
    return known + found;
}

/* Works out the codes up to each row's threshold, and moves the range to what is left. */
static size_t first_round(const tile_work *work, const esf_tile *tile, const float *rows,
                          esf_key_range *range, float *worst) {
    for (size_t row = 0; row < work->height; row++) {
        range->high[row] = isnan(tile->measures.length[row]) ? ESF_NO_KEY : range->high[row];
        worst[row] = -INFINITY;
    }
    const size_t pairs = refine(work, tile, range, rows, 0);
    for (size_t i = 0; pairs != SIZE_MAX && i < pairs; i++) {
        float *own = worst + (work->selection.pairs[i] & (work->height - 1));
        *own = work->costs[i] > *own ? work->costs[i] : *own;
    }
    range->above_low = true;
    memcpy(range->low, range->high, sizeof range->low);
    work->kernels->limit_of_costs(work->screen, &tile->measures, work->height, worst, range->high);
    return pairs;
}

/* Returns how many pairs were worked out beyond the places wanted. */
static size_t rank_by_keys(const tile_work *work, esf_tile *tile, const esf_batch *part) {
    const esf_screen *screen = work->screen;
    const size_t count = work->shape->count;
    float worst[ESF_MOST_TILE_ROWS];
    esf_key_range range;
    range.above_low = false;
    for (size_t row = 0; row < ESF_MOST_TILE_ROWS; row++) {
        range.low[row] = ESF_NO_KEY;
        worst[row] = INFINITY;
    }
    for (size_t row = part->n; row < work->height; row++)
        tile->measures.length[row] = NAN;
    work->kernels->threshold(screen, tile, count, work->folded_keys, range.high);
    size_t pairs = 0;
    if (screen->scale)
        pairs = first_round(work, tile, part->rows, &range, worst);
    else
        work->kernels->limit_of_keys(screen, &tile->measures, work->height, range.high, range.high);
    if (pairs != SIZE_MAX)
        pairs = refine(work, tile, &range, part->rows, pairs);
    if (pairs == SIZE_MAX) {
        esf_leave_rows(part);
        return 0;
    }
    if (count <= 2)
        keep_best_two(work, pairs, part);
    else
        sort_survivors(work, pairs, worst, part);
    return pairs - esf_min(pairs, part->n * count);
}

/* The rows that are likely to follow. */
static esf_upcoming rows_after(const esf_batch *batch, size_t d, size_t first, size_t n) {
    return (esf_upcoming){batch->rows + esf_min(first + n, batch->n) * d, n * d * sizeof(float)};
}

/* The rows from `first` on, as far as they fill the tiles. Returns the spare pairs. */
static size_t rank_group(tile_work *work, bool by_top_keys, const esf_batch *batch, size_t first) {
    const esf_screen *screen = work->screen;
    const size_t height = work->height;
    const size_t d = screen->d;
    esf_batch parts[MOST_TILES];
    size_t tiles = 0;
    for (size_t row = first; row < esf_min(first + work->tile_count * height, batch->n);
         row += height) {
        esf_batch *part = &parts[tiles];
        *part = esf_batch_part(batch, d, row, esf_min(batch->n - row, height));
        if (!esf_readable_in_place(batch->n - row, d, height)) {
            esf_pad_vectors(part->rows, part->n, d, height, work->padded);
            part->rows = work->padded;
        }
        if (work->kernels->quantise(screen, part->rows, &work->tiles[tiles]))
            tiles++;
        else
            esf_leave_rows(part);
    }
    const esf_upcoming upcoming = rows_after(batch, d, first, work->tile_count * height);
    if (by_top_keys && tiles > 0) {
        const esf_ranking ranking = esf_ranking_of(&parts[0], work->shape->count);
        work->kernels->rank_by_top_keys(screen, work->tiles, parts[0].rows, &ranking, upcoming);
        return 0;
    }
    const size_t panel = work->tile_count > 1
                             ? esf_divide_up(PANEL_WORDS, screen->words * work->kernels->lanes)
                             : screen->blocks;
    for (size_t block = 0; block < screen->blocks; block += panel)
        for (size_t t = 0; t < tiles; t++)
            work->kernels->estimate(screen, &work->tiles[t], block,
                                    esf_min(block + panel, screen->blocks), upcoming);
    size_t spare = 0;
    for (size_t t = 0; t < tiles; t++)
        spare += rank_by_keys(work, &work->tiles[t], &parts[t]);
    return spare;
}

float esf_rank_tiles(const esf_search_shape *shape, const esf_screen *screen, bool by_top_keys,
                     const esf_batch *batch, esf_scratch *scratch, float *step) {
    tile_work work;
    work.shape = shape;
    work.screen = screen;
    work.kernels = shape->machine->screen;
    work.height = esf_tile_rows(shape->machine);
    work.shift = (unsigned)__builtin_ctzll(work.height);
    /* With one column, the last two tiles might both need the one padded copy. */
    const bool in_panels =
        !by_top_keys && screen->d > 1 && screen->k * screen->words > CACHED_WORDS;
    work.tile_count = in_panels ? MOST_TILES : 1;
    do
        lay_out(&work, by_top_keys, scratch);
    while (esf_scratch_grew(scratch));
    for (size_t t = 0; t < work.tile_count; t++)
        work.tiles[t].next_step = *step;
    size_t spare = 0;
    if (!scratch->block)
        esf_leave_rows(batch);
    for (size_t first = 0; scratch->block && first < batch->n;
         first += work.tile_count * work.height)
        spare += rank_group(&work, by_top_keys, batch, first);
    *step = work.tiles[0].next_step;
    return (float)spare * esf_survivor_cost(shape);
}
