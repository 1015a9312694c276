#include "core/base/random.h"

#include "core/base/numbers.h"

#include <Random123/philox.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

esf_random esf_random_stream(uint64_t seed, const char *purpose, uint64_t stream) {
    return (esf_random){.key = {seed, XXH64(purpose, strlen(purpose), 0)}, .stream = stream};
}

uint64_t esf_random_bits(esf_random *random) {
    if (random->unused_words == 0) {
        const philox4x64_ctr_t counter = {{random->counter++, random->stream, 0, 0}};
        const philox4x64_key_t key = {{random->key[0], random->key[1]}};
        const philox4x64_ctr_t block = philox4x64(counter, key);
        memcpy(random->words, block.v, sizeof random->words);
        random->unused_words = ESF_COUNT_OF(random->words);
    }
    return random->words[--random->unused_words];
}

/* The bias, at most bound / 2^64, is far below anything that a run could show. */
size_t esf_random_below(esf_random *random, size_t bound) {
    return (size_t)(((__uint128_t)esf_random_bits(random) * bound) >> 64);
}

double esf_random_uniform(esf_random *random) {
    return (double)(esf_random_bits(random) >> 11) * 0x1p-53;
}

double esf_random_normal(esf_random *random) {
    const double radius = sqrt(-2 * esf_log(1 - esf_random_uniform(random)));
    return radius * esf_cos(2 * M_PI * esf_random_uniform(random));
}

void esf_random_shuffle(esf_random *random, size_t *items, size_t count) {
    for (size_t left = count; left > 1; left--) {
        const size_t chosen = esf_random_below(random, left);
        const size_t item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}

void esf_random_sample(esf_random *random, size_t n, size_t count, size_t *indices) {
    size_t start = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t end = (size_t)((__uint128_t)n * (i + 1) / count);
        indices[i] = start + esf_random_below(random, end - start);
        start = end;
    }
}
