/* Counter-based random numbers (Philox): a stream depends on its key alone, never on a thread or
 * the clock. C leaves the order of a call's arguments and of an expression's operands open, so
 * draw at most once in a statement. */
#ifndef ESF_BASE_RANDOM_H
#define ESF_BASE_RANDOM_H

#include "core/esfera/base.h"

typedef struct esf_random {
    uint64_t key[2];
    uint64_t stream, counter;
    uint64_t words[4];
    unsigned unused_words;
} esf_random;

/* `purpose` keeps the users of one seed apart, and `stream` their trials, epochs or blocks. */
esf_random esf_random_stream(uint64_t seed, const char *purpose, uint64_t stream);

uint64_t esf_random_bits(esf_random *random);
/* From 0 to bound - 1. */
size_t esf_random_below(esf_random *random, size_t bound);
/* In [0, 1). */
double esf_random_uniform(esf_random *random);
/* Mean 0, standard deviation 1. */
double esf_random_normal(esf_random *random);

void esf_random_shuffle(esf_random *random, size_t *items, size_t count);

/* `count` distinct indices below n, rising: one from each of `count` equal stretches, so that the
 * time does not grow with n and a sorted file is covered evenly. count is at most n. */
void esf_random_sample(esf_random *random, size_t n, size_t count, size_t *indices);

#endif
