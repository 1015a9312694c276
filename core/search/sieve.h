/* The steps that take a batch of rows through a screen: quantise, estimate, select, decide. */
#ifndef ESF_SEARCH_SIEVE_H
#define ESF_SEARCH_SIEVE_H

#include "core/search/screen.h"

/* The best two codes of each row among those whose exact cost has been worked out. */
typedef struct esf_verdict {
    size_t rank; /* 2 if the runner-up is wanted, else 1 */
    uint64_t best[ESF_BATCH_ROWS], second[ESF_BATCH_ROWS];
    esf_pair *runs, *pairs;
} esf_verdict;

/* A batch small enough that its estimates stay in the cache. */
size_t esf_sieve_batch_rows(size_t slots);

esf_quantised esf_take_quantised(esf_workspace *workspace, const esf_screen *screen, size_t n);
esf_sheet esf_take_sheet(esf_workspace *workspace, const esf_screen *screen, size_t blocks,
                         size_t n);
void esf_take_verdict(esf_workspace *workspace, const esf_sheet *sheet, size_t n,
                      esf_verdict *verdict);

/* A row that cannot be bounded gets a step of NaN, and so no survivors. Under the dot product,
 * `stretch` receives the factor that each row was given. */
void esf_sieve_quantise(const esf_screen *screen, const float *rows, const esf_quantised *quantised,
                        float stretch[ESF_BATCH_ROWS]);

/* The bounds on each row's contenders, from its least estimates so far. */
void esf_sieve_contenders(const esf_screen *screen, const esf_quantised *rows,
                          const esf_sheet *sheet, size_t rank, float limit[ESF_BATCH_ROWS],
                          float reach[ESF_BATCH_ROWS]);

void esf_verdict_open(esf_verdict *verdict, size_t n, const esf_ranking *ranking);

/* Works out the exact cost of each code whose estimate is below its row's limit. Leaves those pairs
 * in the verdict, and returns their number. */
size_t esf_verdict_hear(esf_verdict *verdict, const esf_screen *screen, const esf_packed *codes,
                        const esf_sheet *sheet, const float *limit, const esf_pairing *batch);

/* The cost of the row's winner, or runner-up if that is wanted. NaN if there is none yet. */
float esf_verdict_last_cost(const esf_verdict *verdict, size_t row);

void esf_verdict_write(const esf_verdict *verdict, const esf_pairing *batch,
                       const esf_ranking *ranking);

#endif
