#include "core/search/sieve.h"

#include "core/base/numbers.h"

#include <string.h>

enum {
    BATCH_ESTIMATES = 1 << 19,
    FEWEST_BATCH_ROWS = 12,
    PAIRS_AT_ONCE = 256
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
    const size_t rows = esf_round_up(BATCH_ESTIMATES / slots + 1, FEWEST_BATCH_ROWS);
    return esf_min(rows, ESF_BATCH_ROWS);
}

esf_quantised esf_take_quantised(esf_workspace *workspace, const esf_screen *screen, size_t n) {
    esf_quantised rows = {.n = n, .stride = screen->quantised.stride};
    rows.cells = ESF_TAKE(workspace, int16_t, n * rows.stride);
    rows.step = ESF_TAKE(workspace, float, ESF_BATCH_ROWS);
    rows.length = ESF_TAKE(workspace, float, ESF_BATCH_ROWS);
    return rows;
}

esf_sheet esf_take_sheet(esf_workspace *workspace, const esf_screen *screen, size_t blocks,
                         size_t n) {
    const size_t lanes = screen->kernels->lanes;
    const size_t line = ESF_WORKSPACE_ALIGNMENT / sizeof(float);
    /* An odd number of cache lines, or the rows of a tile would compete for one cache set. */
    esf_sheet sheet = {
        .stride = esf_round_up(esf_round_up(blocks, ESF_BLOCKS_PER_RUN) * lanes, line) | line};
    sheet.estimates = ESF_TAKE(workspace, float, n *sheet.stride);
    sheet.lane_least = ESF_TAKE(workspace, float, n *lanes);
    sheet.done = ESF_TAKE(workspace, uint32_t, n);
    return sheet;
}

void esf_take_verdict(esf_workspace *workspace, const esf_sheet *sheet, size_t n,
                      esf_verdict *verdict) {
    verdict->runs = ESF_TAKE(workspace, esf_pair, n * sheet->stride / ESF_BLOCKS_PER_RUN + 1);
    verdict->pairs = ESF_TAKE(workspace, esf_pair, n * sheet->stride + ESF_MOST_LANES);
}

void esf_sieve_quantise(const esf_screen *screen, const float *rows, const esf_quantised *quantised,
                        float stretch[ESF_BATCH_ROWS]) {
    const size_t n = quantised->n;
    float *restrict length = quantised->length;
    float *restrict step = quantised->step;
    const float least_step =
        screen->dot ? ESF_SHORTEST_LENGTH / ESF_QUANTISED_LENGTH : screen->packed.step / 64;
    screen->kernels->quantise(rows, screen->d, screen->centre, least_step, quantised);
    for (size_t i = 0; i < n; i++)
        step[i] += length[i] <= ESF_LONGEST_LENGTH ? 0 : NAN;
    for (size_t i = 0; screen->dot && i < n; i++) {
        stretch[i] = length[i] >= ESF_SHORTEST_LENGTH ? screen->lifted_length / length[i] : NAN;
        step[i] *= stretch[i];
        length[i] = screen->lifted_length;
    }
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

void esf_verdict_open(esf_verdict *verdict, size_t n, const esf_ranking *ranking) {
    verdict->rank = ranking->runner_up ? 2 : 1;
    for (size_t i = 0; i < n; i++)
        verdict->best[i] = verdict->second[i] = NO_KEY;
}

static void enter(esf_verdict *restrict verdict, const esf_pair *pairs, const float *costs,
                  size_t count) {
    const bool want_runner_up = verdict->rank == 2;
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = pairs[i].row;
        const uint64_t key = key_of(costs[i], pairs[i].code);
        if (want_runner_up)
            verdict->second[row] = esf_min(verdict->second[row], esf_max(key, verdict->best[row]));
        verdict->best[row] = esf_min(key, verdict->best[row]);
    }
}

size_t esf_verdict_hear(esf_verdict *verdict, const esf_screen *screen, const esf_packed *codes,
                        const esf_sheet *sheet, const float *limit, const esf_pairing *batch) {
    const size_t count =
        screen->kernels->select(sheet, batch->n, limit, codes->code, verdict->runs, verdict->pairs);
    for (size_t first = 0; first < count; first += PAIRS_AT_ONCE) {
        const size_t part = esf_min(count - first, PAIRS_AT_ONCE);
        float costs[PAIRS_AT_ONCE];
        screen->kernels->costs(batch, verdict->pairs + first, part, costs);
        enter(verdict, verdict->pairs + first, costs, part);
    }
    return count;
}

float esf_verdict_last_cost(const esf_verdict *verdict, size_t row) {
    return cost_of(verdict->rank == 2 ? verdict->second[row] : verdict->best[row]);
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

void esf_verdict_write(const esf_verdict *verdict, const esf_pairing *batch,
                       const esf_ranking *ranking) {
    write_keys(verdict->best, batch->n, batch->dot, ranking->winner, ranking->score);
    if (ranking->runner_up)
        write_keys(verdict->second, batch->n, batch->dot, ranking->runner_up,
                   ranking->runner_up_score);
}
