/* The flat strategy: estimate every code, and work out exactly only those that could win. It needs
 * no structure in the data. */
#include "core/search/sieve.h"

typedef struct {
    esf_quantised rows;
    esf_sheet sheet;
    esf_verdict verdict;
} flat_work;

static void lay_out(const esf_screen *screen, size_t n, esf_workspace *workspace, flat_work *work) {
    work->rows = esf_take_quantised(workspace, screen, n);
    work->sheet = esf_take_sheet(workspace, screen, screen->packed.blocks, n);
    esf_take_verdict(workspace, &work->sheet, n, &work->verdict);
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
    esf_verdict_open(&work.verdict, batch->n, ranking);
    float stretch[ESF_BATCH_ROWS];
    float limit[ESF_BATCH_ROWS];
    float reach[ESF_BATCH_ROWS];
    esf_sieve_quantise(screen, batch->rows, &work.rows, stretch);
    screen->kernels->estimate_all(&work.rows, &screen->packed, &work.sheet);
    esf_sieve_contenders(screen, &work.rows, &work.sheet, work.verdict.rank, limit, reach);
    const size_t pairs =
        esf_verdict_hear(&work.verdict, screen, &screen->packed, &work.sheet, limit, batch);
    esf_verdict_write(&work.verdict, batch, ranking);
    return (float)batch->n * esf_flat_cost(screen->kernels, screen->columns, screen->k) +
           esf_decide_cost(screen->kernels, screen->d, (float)pairs - (float)batch->n);
}

esf_strategy esf_flat_strategy(const esf_screen *screen) {
    return (esf_strategy){screen, esf_sieve_batch_rows(screen->k),
                          esf_flat_cost(screen->kernels, screen->columns, screen->k),
                          workspace_bytes, rank};
}
