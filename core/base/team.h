/* Sharing work with the context's team. Without one, the caller owns everything and an exchange
 * does nothing. Every rank must come to the same exchanges, so none may stand in a task. */
#ifndef ESF_BASE_TEAM_H
#define ESF_BASE_TEAM_H

#include "core/esfera/team.h"

static inline size_t esf_rank(const esf_context *context) {
    return context->team ? context->team->rank : 0;
}

static inline size_t esf_ranks(const esf_context *context) {
    return context->team ? context->team->size : 1;
}

/* Trials, and stripes of rows, are dealt to the ranks in turn. */
static inline size_t esf_owner(const esf_context *context, size_t item) {
    return item % esf_ranks(context);
}

static inline bool esf_owns(const esf_context *context, size_t item) {
    return esf_owner(context, item) == esf_rank(context);
}

enum {
    /* Enough to repay preparing a codebook, and a few megabytes of labels. */
    ESF_MOST_STRIPE_ROWS = 1 << 18
};

/* Stripes let the ranks label rows side by side while one file is written in order. Every pass uses
 * the same ones, so that each machine caches only its own part of the data. */
size_t esf_stripe_rows(const esf_context *context, size_t rows);

/* A block of rows goes with its first. */
bool esf_owns_row(const esf_context *context, size_t rows, size_t row);

esf_status esf_team_combine(const esf_context *context, esf_combination how, int64_t *values,
                            size_t count);
esf_status esf_team_copy(const esf_context *context, size_t from, size_t to, void *bytes,
                         size_t count);

/* Gives every rank all the items of an array, each from its owner. */
esf_status esf_team_pool(const esf_context *context, void *items, size_t count, size_t item_bytes);

/* Fails, naming `what`, unless all ranks have the same digest of it. */
esf_status esf_team_require_same(const esf_context *context, uint64_t digest, const char *what);

#endif
