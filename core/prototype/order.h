/* The rows in random order, one epoch after another, without an array of them. An epoch is a keyed
 * permutation of the numbers below a power of two, less those past its length. */
#ifndef ESF_PROTOTYPE_ORDER_H
#define ESF_PROTOTYPE_ORDER_H

#include "core/prototype/repeats.h"

enum {
    ESF_ORDER_ROUNDS = 4
};

typedef struct esf_row_order {
    const esf_repeats *repeats;
    uint64_t seed, epoch;
    uint64_t mask, next, phase;
    unsigned shift;
    uint64_t offsets[ESF_ORDER_ROUNDS], factors[ESF_ORDER_ROUNDS];
} esf_row_order;

esf_row_order esf_row_order_of_epoch(const esf_repeats *repeats, uint64_t seed, uint64_t epoch);

/* The next `count` rows, which run on into the following epochs. */
void esf_row_order_take(esf_row_order *order, size_t count, size_t *rows);

#endif
