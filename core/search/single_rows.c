/* Filter and refine for rows too few to fill a tile. A row meets the codes a stretch at a time, and
 * the best that it has found so far limit the keys of the next stretch. So its memory is fixed, and
 * for one or two places lies on the stack. */
#include "core/search/strategies.h"

#include <math.h>

enum {
    STRETCH = 2048 /* codes */
};

static int32_t limit_so_far(const esf_search_shape *shape, const esf_screen *screen,
                            const esf_tile *tile, const int32_t least[2], esf_candidate worst) {
    const esf_screen_kernels *kernels = shape->machine->screen;
    int32_t keys[ESF_MOST_LANES];
    float costs[ESF_MOST_LANES];
    int32_t limits[ESF_MOST_LANES];
    int32_t limit = INT32_MAX;
    if (shape->count <= 2) {
        for (size_t lane = 0; lane < ESF_MOST_LANES; lane++)
            keys[lane] = least[shape->count - 1];
        kernels->limit_of_keys(screen, &tile->measures, 1, keys, limits);
        limit = limits[0];
    }
    if (limit > ESF_NO_KEY && limit < INT32_MAX && worst == ESF_NO_CANDIDATE)
        return limit;
    for (size_t lane = 0; lane < ESF_MOST_LANES; lane++)
        costs[lane] = worst == ESF_NO_CANDIDATE ? INFINITY : esf_candidate_cost(worst);
    kernels->limit_of_costs(screen, &tile->measures, 1, costs, limits);
    return limit > ESF_NO_KEY && limit < limits[0] ? limit : limits[0];
}

/* Returns how many codes survived. */
static size_t fill_heap(const esf_search_shape *shape, const esf_screen *screen,
                        const esf_tile *tile, const float *row, esf_candidate *heap) {
    const esf_screen_kernels *kernels = shape->machine->screen;
    const int lane_bits = __builtin_ctzll(kernels->lanes);
    _Alignas(ESF_CACHE_LINE) int32_t keys[STRETCH];
    uint32_t found[STRETCH];
    float costs[STRETCH];
    size_t survivors = 0;
    for (size_t i = 0; i < shape->count; i++)
        heap[i] = ESF_NO_CANDIDATE;
    for (size_t first = 0, end; first < screen->blocks; first = end) {
        /* With many places nothing limits the first stretch, so they start short and double. */
        const size_t wanted = shape->count > 2 ? first + (shape->count >> lane_bits) + 1 : SIZE_MAX;
        end = esf_min(first + esf_min(wanted, (size_t)STRETCH >> lane_bits), screen->blocks);
        int32_t least[2];
        kernels->estimate_row(screen, tile, first, end, keys, least);
        const size_t count = kernels->select_row(
            keys, end - first, limit_so_far(shape, screen, tile, least, heap[0]), found);
        for (size_t i = 0; i < count; i++)
            found[i] += (uint32_t)(first << lane_bits);
        kernels->costs(screen, row, 0, found, count, costs);
        for (size_t i = 0; i < count; i++) {
            const esf_candidate candidate = esf_candidate_of(costs[i], found[i]);
            if (candidate < heap[0])
                esf_heap_replace(heap, shape->count, candidate);
        }
        survivors += count;
    }
    return survivors;
}

float esf_rank_singly(const esf_search_shape *shape, const esf_screen *screen,
                      const esf_batch *batch, esf_scratch *scratch) {
    int32_t cells[ESF_SCREEN_COLUMNS / 2];
    int32_t chunk_sums[ESF_SCREEN_COLUMNS / 4 / ESF_CHUNK_WORDS];
    esf_tile tile;
    tile.cells = cells;
    tile.chunk_sums = chunk_sums;
    esf_candidate two[2] = {0};
    esf_candidate *heap = two;
    if (shape->count > 2) {
        do
            heap = ESF_TAKE(scratch, esf_candidate, shape->count);
        while (esf_scratch_grew(scratch));
    }
    size_t spare = 0;
    for (size_t i = 0; i < batch->n; i++) {
        const float *row = batch->rows + i * shape->d;
        batch->index[i] = UINT32_MAX;
        if (!heap || !shape->machine->screen->quantise_row(screen, row, &tile))
            continue;
        spare += fill_heap(shape, screen, &tile, row, heap) - shape->count;
        esf_heap_drain(heap, shape->count, shape->form == ESF_SCREEN_DOT, batch, i);
    }
    return (float)spare * esf_survivor_cost(shape);
}
