/* The steps that take a batch of rows through a screen: quantise, estimate, select, decide. */
#ifndef ESF_SEARCH_SIEVE_H
#define ESF_SEARCH_SIEVE_H

#include "core/search/screen.h"

/* A batch for rows with so many estimates each; at least 24. */
size_t esf_sieve_batch_rows(size_t slots);

esf_quantised esf_take_quantised(esf_workspace *workspace, const esf_screen *screen, size_t n);
esf_sheet esf_take_sheet(esf_workspace *workspace, const esf_screen *screen, size_t blocks,
                         size_t n);
/* Its estimates are NULL if the arena has failed. */
esf_sheet esf_new_sheet(esf_arena *arena, const esf_screen *screen, size_t blocks, size_t n);

/* With more survivors than this, n rows are better searched directly. */
size_t esf_most_pairs(const esf_screen *screen, size_t n);
/* Room for those, and for one more row's. */
size_t esf_pair_room(const esf_screen *screen, size_t n);

/* Leaves the whole batch without winners, and returns the cost so far: `row_cost` for each row. */
float esf_give_up(const esf_pairing *batch, const esf_ranking *ranking, float row_cost);

/* A row that cannot be bounded gets a step of NaN, and so no survivors. False if most cannot. */
bool esf_sieve_quantise(const esf_screen *screen, const float *rows,
                        const esf_quantised *quantised);

/* The rows that are likely to follow a batch. */
esf_upcoming esf_rows_after(const esf_pairing *batch);

/* The bounds on each row's contenders, from its least estimates so far. */
void esf_sieve_contenders(const esf_screen *screen, const esf_quantised *rows,
                          const esf_sheet *sheet, size_t rank, float limit[ESF_BATCH_ROWS],
                          float reach[ESF_BATCH_ROWS]);

/* How many codes of each row must be ranked: 2 if the runner-up is wanted, else 1. */
static inline size_t esf_places(const esf_ranking *ranking) {
    return ranking->runner_up ? 2 : 1;
}

/* Ranks the pairs' codes by the definition. A row with no pair gets the winner ESF_NO_UNIT. */
void esf_sieve_decide(const esf_screen *screen, const esf_pairing *batch, esf_pair *pairs,
                      size_t count, const esf_ranking *ranking);

#endif
