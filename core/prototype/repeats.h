/* Weights, as repeated rows. Training sees a table in which each row stands as often as its weight
 * says, so whole weights give the bits that repeating the rows would. Other weights are first
 * multiplied by a power of two that makes them large, and rounded. */
#ifndef ESF_PROTOTYPE_REPEATS_H
#define ESF_PROTOTYPE_REPEATS_H

#include "core/base/arena.h"
#include "core/esfera/dataset.h"

enum {
    ESF_ROW_BITS = 39 /* no table, repeated or not, may have 2^39 rows */
};

typedef struct esf_repeats {
    uint64_t total;     /* of the copies of all rows */
    double copy_weight; /* what one copy stands for */
    /* The rows that count as an epoch: the total, unless that is large or only a unit of measure.
     */
    size_t length;
    size_t rows;          /* of the dataset */
    uint64_t *before;     /* the copies before each row, then the total; NULL without weights */
    const size_t *chosen; /* if set, the table is only these rows, once each */
} esf_repeats;

/* All but `before`. */
esf_repeats esf_repeats_measure(const esf_dataset *dataset);
esf_status esf_repeats_create(const esf_dataset *dataset, esf_arena *arena, esf_repeats *repeats);

/* Turns places below `length` into the numbers of rows. Each place stands for
 * an equal stretch of the copies, and `phase` picks the same spot in all of them. */
void esf_repeats_locate(const esf_repeats *repeats, uint64_t phase, size_t count, size_t *places);

#endif
