/* A random order of n rows that needs no array: a keyed permutation of the numbers below the next
 * power of two, from which those of n and above are dropped. */
#ifndef ESF_PROTOTYPE_ORDER_H
#define ESF_PROTOTYPE_ORDER_H

#include "core/esfera/base.h"

enum {
    ESF_ORDER_ROUNDS = 4
};

typedef struct esf_row_order {
    uint64_t n, mask, next;
    unsigned shift;
    uint64_t offsets[ESF_ORDER_ROUNDS], factors[ESF_ORDER_ROUNDS];
} esf_row_order;

esf_row_order esf_row_order_of_epoch(size_t n, uint64_t seed, size_t epoch);

/* The next `count` rows. No more than n may be taken in all. */
void esf_row_order_take(esf_row_order *order, size_t count, size_t *rows);

#endif
