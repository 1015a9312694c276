/* A codebook: the codes, the strategies built for them, and what each has lately cost. */
#ifndef ESF_SEARCH_CODEBOOK_H
#define ESF_SEARCH_CODEBOOK_H

#include "core/esfera/search.h"
#include "core/search/strategy.h"

enum {
    ESF_CELLS,
    ESF_FLAT,
    ESF_GROUPS,
    ESF_PROJECTION,
    ESF_PODIUM,
    ESF_STRATEGIES
};

/* The recent cost of a strategy that has not run yet. */
#define ESF_UNTRIED 0.0F

struct esf_codebook {
    esf_arena arena;
    esf_pairing codes;
    esf_isa isa;
    float direct_cost;
    size_t one_row_bytes; /* of workspace */
    esf_strategy strategies[ESF_STRATEGIES];
    /* The cost of a row by each strategy, in the arena; NULL if none was built. Searches share and
     * update it without locks, since a lost update only delays a change of strategy. */
    _Atomic float *recent_cost;
};

/* Builds whichever strategies `rows` rows would repay. book->arena and book->codes are set. */
esf_status esf_codebook_plan(esf_codebook *book, float rows, bool runner_up,
                             const esf_context *context);

/* Room for any strategy's batch out of n rows, or for the rows that it leaves over. */
size_t esf_codebook_workspace_bytes(const esf_codebook *book, size_t n);

/* Ranks rows on the calling thread, each batch by the strategy that has lately been cheapest. */
esf_status esf_codebook_rank(const esf_codebook *book, const float *rows, size_t n,
                             const esf_ranking *ranking);

#endif
