/* Working memory that is used again and again, and so is neither cleared nor given back between. */
#ifndef ESF_SEARCH_SCRATCH_H
#define ESF_SEARCH_SCRATCH_H

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Hands out pieces of one block. The same takes are made twice, first to measure:
 *
 *     do
 *         sums = ESF_TAKE(&scratch, float, d);
 *     while (esf_scratch_grew(&scratch));
 *     ESF_TRY(esf_scratch_status(&scratch)); */
typedef struct esf_scratch {
    char *block;
    size_t capacity, taken;
    bool borrowed;
} esf_scratch;

/* Starts with an array of the caller's, so that small jobs allocate nothing. */
#define ESF_SCRATCH_IN(array) ((esf_scratch){(array), sizeof(array) - ESF_CACHE_LINE, 0, true})

static inline void *esf_scratch_take(esf_scratch *scratch, size_t bytes) {
    const size_t start = scratch->taken;
    scratch->taken += esf_round_up(bytes, ESF_CACHE_LINE);
    if (!scratch->block || scratch->taken > scratch->capacity)
        return NULL;
    return scratch->block + (-(uintptr_t)scratch->block % ESF_CACHE_LINE) + start;
}
#define ESF_TAKE(scratch, type, count) ((type *)esf_scratch_take((scratch), (count) * sizeof(type)))

static inline void esf_scratch_free(esf_scratch *scratch) {
    if (scratch->block && !scratch->borrowed)
        free(scratch->block);
    scratch->block = NULL;
}

/* Ends a round of takes. True if they did not fit, but will now. */
static inline bool esf_scratch_grew(esf_scratch *scratch) {
    const size_t wanted = scratch->taken;
    scratch->taken = 0;
    if (scratch->block && wanted <= scratch->capacity)
        return false;
    const size_t capacity = scratch->block && !scratch->borrowed ? wanted + wanted / 2 : wanted;
    esf_scratch_free(scratch);
    *scratch = (esf_scratch){malloc(capacity + ESF_CACHE_LINE), capacity, 0, false};
    return scratch->block != NULL;
}

static inline esf_status esf_scratch_status(const esf_scratch *scratch) {
    if (scratch->block)
        return ESF_OK;
    esf_set_memory_error((double)scratch->capacity);
    return ESF_ERROR_MEMORY;
}

#endif
