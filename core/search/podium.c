/* The podium strategy, for few columns or codes. It keeps only each row's best estimates. If the
 * first code off the podium is out of contention, so are all behind it; the few near ties are left
 * over.
 */
#include "core/base/numbers.h"
#include "core/search/sieve.h"

enum {
    BATCH_ROWS = 8 * ESF_BATCH_ROWS /* so that there are enough leftovers to fill a tile */
};

/* In units of a key: bounds the roundings on the way from a bias to a key and back. */
static const float KEY_ROUNDING = 1024;

float esf_podium_cost(const esf_screen_kernels *kernels, size_t columns, size_t k, float rows) {
    if (columns > ESF_PODIUM_COLUMNS || k > ESF_PODIUM_CODES || rows < (float)kernels->podium_rows)
        return INFINITY;
    const float placing = kernels->lanes == 4 ? 4.5F : 1.8F; /* SSE2 has no 32-bit minimum */
    const float racing = (float)k * (0.33F * (float)columns + placing);
    return 23 + (8 * (float)columns + racing) / esf_pace(kernels->lanes);
}

static size_t workspace_bytes(const void *index, size_t rows) {
    esf_workspace measure = {0};
    esf_take_quantised(&measure, index, esf_min(rows, ESF_BATCH_ROWS));
    return measure.used;
}

static void write_places(const esf_pairing *part, const esf_pair *pairs, const float *costs,
                         const esf_ranking *ranking) {
    const size_t n = part->n;
    const float sign = part->dot ? -1 : 1;
    if (!ranking->runner_up) {
        for (size_t i = 0; i < n; i++) {
            ranking->winner[i] = pairs[i].code;
            ranking->score[i] = 0 + sign * costs[i];
        }
        return;
    }
    for (size_t i = 0; i < n; i++) {
        const bool swapped = (costs[n + i] < costs[i]) |
                             ((costs[n + i] == costs[i]) & (pairs[n + i].code < pairs[i].code));
        const size_t first = swapped ? n + i : i;
        const size_t second = swapped ? i : n + i;
        ranking->winner[i] = pairs[first].code;
        ranking->score[i] = 0 + sign * costs[first];
        ranking->runner_up[i] = pairs[second].code;
        ranking->runner_up_score[i] = 0 + sign * costs[second];
    }
}

static float shared_step(const esf_quantised *rows) {
    size_t row = 0;
    while (isnan(rows->step[row]))
        row++;
    return rows->step[row];
}

static void disown_near_ties(const esf_screen *screen, const esf_quantised *rows,
                             const esf_podiums *podiums, size_t places, uint32_t *restrict winner) {
    const esf_bounds bounds = screen->bounds;
    const float unit = podiums->unit;
    const float blur = ((float)podiums->index_mask + KEY_ROUNDING) * unit;
    for (size_t i = 0; i < rows->n; i++) {
        const float last_on = (float)podiums->key[places - 1][i] * -unit;
        const float first_off = (float)podiums->key[places][i] * -unit;
        const float limit =
            esf_contenders_of(&bounds, rows->length[i], rows->step[i], last_on + blur).limit;
        winner[i] |= first_off - blur > limit ? 0 : UINT32_MAX;
    }
}

static void rank_part(const esf_screen *screen, const esf_pairing *part, const esf_ranking *ranking,
                      esf_workspace workspace) {
    const size_t n = part->n;
    const size_t places = esf_places(ranking);
    const uint32_t last_code = (uint32_t)screen->k - 1;
    esf_quantised rows = esf_take_quantised(&workspace, screen, n);
    rows.one_step = true;
    if (!esf_sieve_quantise(screen, part->rows, &rows)) {
        esf_give_up(part, ranking, 0);
        return;
    }
    esf_podiums podiums;
    podiums.k = screen->k;
    podiums.unit = shared_step(&rows) * screen->packed.step;
    podiums.index_mask = (int32_t)(UINT32_MAX >> __builtin_clz(last_code));
    screen->kernels->podiums(&rows, &screen->packed, places + 1, &podiums, esf_rows_after(part));

    esf_pair pairs[2 * ESF_BATCH_ROWS];
    float costs[2 * ESF_BATCH_ROWS];
    for (size_t place = 0; place < places; place++) {
        for (uint32_t i = 0; i < (uint32_t)n; i++) {
            /* The keys of a row that cannot be bounded may name padding. */
            const uint32_t code = (uint32_t)(podiums.key[place][i] & podiums.index_mask);
            pairs[place * n + i] = (esf_pair){i, code < last_code ? code : last_code};
        }
    }
    screen->kernels->costs(part, pairs, places * n, costs);
    write_places(part, pairs, costs, ranking);
    disown_near_ties(screen, &rows, &podiums, places, ranking->winner);
}

static float rank(const void *index, const esf_pairing *batch, const esf_ranking *ranking,
                  esf_workspace workspace) {
    const esf_screen *screen = index;
    esf_pairing part = *batch;
    for (size_t first = 0; first < batch->n; first += ESF_BATCH_ROWS) {
        part.rows = batch->rows + first * batch->d;
        part.n = esf_min(batch->n - first, ESF_BATCH_ROWS);
        const esf_ranking rest = esf_ranking_from(ranking, first);
        rank_part(screen, &part, &rest, workspace);
    }
    return (float)batch->n *
           esf_podium_cost(screen->kernels, screen->columns, screen->k, BATCH_ROWS);
}

esf_strategy esf_podium_strategy(const esf_screen *screen) {
    const float cost = esf_podium_cost(screen->kernels, screen->columns, screen->k, BATCH_ROWS);
    return (esf_strategy){cost < INFINITY ? screen : NULL,
                          screen->kernels->podium_rows,
                          BATCH_ROWS,
                          cost,
                          workspace_bytes,
                          rank};
}
