/* The flat strategy: estimate every code, and work out exactly only those that could win. It needs
 * no structure in the data. */
#include "core/search/sieve.h"

typedef struct {
    esf_quantised rows;
    esf_sheet sheet;
    esf_pair *pairs;
} flat_work;

static void lay_out(const esf_screen *screen, size_t n, esf_workspace *workspace, flat_work *work) {
    work->rows = esf_take_quantised(workspace, screen, n);
    work->sheet = esf_take_sheet(workspace, screen, screen->packed.blocks, n);
    work->pairs = ESF_TAKE(workspace, esf_pair, esf_pair_room(screen, n));
}

static size_t workspace_bytes(const void *index, size_t rows) {
    esf_workspace measure = {0};
    flat_work work;
    lay_out(index, rows, &measure, &work);
    return measure.used;
}

static float rank(const void *index, const esf_pairing *batch, const esf_ranking *ranking,
                  esf_workspace workspace) {
    const esf_screen *screen = index;
    flat_work work;
    lay_out(screen, batch->n, &workspace, &work);
    float limit[ESF_BATCH_ROWS];
    float reach[ESF_BATCH_ROWS];
    if (!esf_sieve_quantise(screen, batch->rows, &work.rows))
        return esf_give_up(batch, ranking, esf_quantise_cost(screen->kernels, screen->columns));
    screen->kernels->estimate_all(&work.rows, &screen->packed, &work.sheet, esf_rows_after(batch));
    esf_sieve_contenders(screen, &work.rows, &work.sheet, esf_places(ranking), limit, reach);
    const size_t most = esf_most_pairs(screen, batch->n);
    const size_t pairs =
        screen->kernels->select(&work.sheet, batch->n, limit, NULL, most, work.pairs);
    const float row_cost = esf_flat_cost(screen->kernels, screen->columns, screen->k);
    if (pairs > most)
        return esf_give_up(batch, ranking, row_cost);
    esf_sieve_decide(screen, batch, work.pairs, pairs, ranking);
    return (float)batch->n * row_cost +
           esf_decide_cost(screen->kernels, screen->d, (float)pairs - (float)batch->n);
}

esf_strategy esf_flat_strategy(const esf_screen *screen) {
    return (esf_strategy){screen,
                          1,
                          esf_sieve_batch_rows(screen->k),
                          esf_flat_cost(screen->kernels, screen->columns, screen->k),
                          workspace_bytes,
                          rank};
}
