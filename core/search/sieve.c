#include "core/search/sieve.h"

#include "core/base/numbers.h"
#include "core/esfera/search.h"

#include <string.h>

enum {
    FEW_SLOTS = 512,      /* the smaller batch's estimates stay near the L1 cache */
    MANY_SLOTS = 1 << 15, /* the larger batch's would take many megabytes */
    PAIRS_AT_ONCE = 256,
    SPARE_ROWS = 2,  /* so that one hard row does not sink a small batch */
    FINEST_STEP = 64 /* times finer than the codes' step, whose error then rules */
};

/* A key is a cost above a code's index, arranged so that the lowest key wins. No cost is NaN, so
 * this one loses to all; its halves read as NaN and ESF_NO_UNIT. */
static const uint64_t NO_KEY = UINT64_MAX;

static uint64_t key_of(float cost, uint32_t code) {
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (uint64_t)(bits ^ (-(bits >> 31) | 0x80000000U)) << 32 | code;
}

static float cost_of(uint64_t key) {
    const uint32_t ordered = (uint32_t)(key >> 32);
    const uint32_t bits = ordered ^ (((ordered >> 31) - 1) | 0x80000000U);
    float cost;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

size_t esf_sieve_batch_rows(size_t slots) {
    return slots < FEW_SLOTS || slots > MANY_SLOTS ? 24 : 48;
}

esf_quantised esf_take_quantised(esf_workspace *workspace, const esf_screen *screen, size_t n) {
    esf_quantised rows = {.n = n, .stride = screen->quantised.stride};
    rows.cells = ESF_TAKE(workspace, int16_t, (n + ESF_MOST_TILE_ROWS) * rows.stride);
    rows.step = ESF_TAKE(workspace, float, n + ESF_MOST_TILE_ROWS);
    rows.length = ESF_TAKE(workspace, float, n + ESF_MOST_TILE_ROWS);
    return rows;
}

esf_sheet esf_take_sheet(esf_workspace *workspace, const esf_screen *screen, size_t blocks,
                         size_t n) {
    const size_t lanes = screen->kernels->lanes;
    const size_t line = ESF_CACHE_LINE / sizeof(float);
    /* An odd number of cache lines, or the rows of a tile would compete for one cache set. */
    esf_sheet sheet = {
        .stride = esf_round_up(esf_round_up(blocks, ESF_BLOCKS_PER_RUN) * lanes, line) | line};
    sheet.estimates = ESF_TAKE(workspace, float, n *sheet.stride);
    sheet.lane_least = ESF_TAKE(workspace, float, n *lanes);
    sheet.marks = ESF_TAKE(workspace, uint64_t, n * (sheet.stride / 64 + 1));
    sheet.done = ESF_TAKE(workspace, uint32_t, n);
    return sheet;
}

esf_sheet esf_new_sheet(esf_arena *arena, const esf_screen *screen, size_t blocks, size_t n) {
    esf_workspace workspace = {0};
    esf_take_sheet(&workspace, screen, blocks, n);
    workspace = (esf_workspace){ESF_NEW(arena, char, workspace.used, 1), 0};
    return esf_take_sheet(&workspace, screen, blocks, n);
}

size_t esf_most_pairs(const esf_screen *screen, size_t n) {
    const float share = screen->direct_cost / 2 / esf_decide_cost(screen->kernels, screen->d, 1);
    return (n + SPARE_ROWS) * (2 + (size_t)share);
}

size_t esf_pair_room(const esf_screen *screen, size_t n) {
    return esf_min(n * screen->k, esf_most_pairs(screen, n) + screen->k) + ESF_MOST_LANES;
}

float esf_give_up(const esf_pairing *batch, const esf_ranking *ranking, float row_cost) {
    for (size_t i = 0; i < batch->n; i++)
        ranking->winner[i] = ESF_NO_UNIT;
    return (float)batch->n * row_cost;
}

bool esf_sieve_quantise(const esf_screen *screen, const float *rows,
                        const esf_quantised *quantised) {
    const size_t n = quantised->n;
    float *restrict length = quantised->length;
    float *restrict step = quantised->step;
    const float finest =
        quantised->one_step ? screen->packed.step : screen->packed.step / FINEST_STEP;
    esf_quantised wanted = *quantised;
    wanted.one_step &= !screen->dot; /* stretching makes the steps equal */
    screen->kernels->quantise(rows, screen->d, screen->centre,
                              screen->dot ? ESF_SHORTEST_LENGTH / ESF_QUANTISED_LENGTH : finest,
                              &wanted);
    for (size_t i = 0; i < n; i++)
        step[i] += ((length[i] <= ESF_LONGEST_LENGTH) & (step[i] <= ESF_LONGEST_LENGTH)) ? 0 : NAN;
    const float stretched_step = screen->lifted_length / ESF_QUANTISED_LENGTH;
    for (size_t i = 0; screen->dot && i < n; i++) {
        step[i] = ((length[i] >= ESF_SHORTEST_LENGTH) & (step[i] > 0)) ? stretched_step : NAN;
        length[i] = screen->lifted_length;
    }
    uint32_t bounded = 0;
    for (size_t i = 0; i < n; i++)
        bounded += step[i] > 0;
    return 2 * bounded >= n;
}

esf_upcoming esf_rows_after(const esf_pairing *batch) {
    const size_t cells = batch->n * batch->d;
    return (esf_upcoming){batch->rows + cells, cells * sizeof(float)};
}

void esf_sieve_contenders(const esf_screen *screen, const esf_quantised *rows,
                          const esf_sheet *sheet, size_t rank, float limit[restrict ESF_BATCH_ROWS],
                          float reach[restrict ESF_BATCH_ROWS]) {
    const esf_bounds bounds = screen->bounds;
    float least[ESF_BATCH_ROWS];
    screen->kernels->least(sheet, rows->n, rank, least);
    for (size_t i = 0; i < rows->n; i++) {
        const esf_contenders contenders =
            esf_contenders_of(&bounds, rows->length[i], rows->step[i], least[i]);
        limit[i] = contenders.limit;
        reach[i] = contenders.reach;
    }
}

static void write_keys(const uint64_t *keys, size_t n, bool dot, uint32_t *restrict codes,
                       float *restrict scores) {
    for (size_t i = 0; i < n; i++) {
        codes[i] = (uint32_t)keys[i];
        scores[i] = cost_of(keys[i]);
    }
    for (size_t i = 0; dot && i < n; i++)
        scores[i] = 0 - scores[i];
}

void esf_sieve_decide(const esf_screen *screen, const esf_pairing *batch, esf_pair *pairs,
                      size_t count, const esf_ranking *ranking) {
    uint64_t best[ESF_BATCH_ROWS];
    uint64_t second[ESF_BATCH_ROWS];
    for (size_t i = 0; i < batch->n; i++)
        best[i] = second[i] = NO_KEY;
    for (size_t first = 0; first < count; first += PAIRS_AT_ONCE) {
        const size_t part = esf_min(count - first, PAIRS_AT_ONCE);
        float costs[PAIRS_AT_ONCE];
        screen->kernels->costs(batch, pairs + first, part, costs);
        for (size_t i = 0; i < part; i++) {
            const uint32_t row = pairs[first + i].row;
            const uint64_t key = key_of(costs[i], pairs[first + i].code);
            second[row] = esf_min(second[row], esf_max(key, best[row]));
            best[row] = esf_min(key, best[row]);
        }
    }
    write_keys(best, batch->n, batch->dot, ranking->winner, ranking->score);
    if (ranking->runner_up)
        write_keys(second, batch->n, batch->dot, ranking->runner_up, ranking->runner_up_score);
}
