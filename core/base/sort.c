#include "core/base/sort.h"

#include "core/base/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIGIT_VALUES = 256,
    FEWEST_FOR_RADIX = 48
};

/* The key above the index, arranged to compare as one unsigned number. */
static uint64_t sortable(float key, size_t index) {
    const float without_minus_zero = key + 0.0F;
    uint32_t bits;
    memcpy(&bits, &without_minus_zero, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 0x80000000U) << 32 | index;
}

static void insertion_order(const float *keys, size_t count, uint32_t *order) {
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && keys[order[place - 1]] > keys[i]; place--)
            order[place] = order[place - 1];
        order[place] = (uint32_t)i;
    }
}

static void radix_pass(const uint64_t *from, size_t count, unsigned shift, uint64_t *to) {
    uint32_t starts[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift) % DIGIT_VALUES + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) % DIGIT_VALUES]++] = from[i];
}

esf_status esf_sort_order(const float *keys, size_t count, uint32_t *order) {
    if (count < FEWEST_FOR_RADIX) {
        insertion_order(keys, count, order);
        return ESF_OK;
    }
    esf_arena arena = {0};
    uint64_t *items = ESF_NEW(&arena, uint64_t, count, 2);
    if (!items)
        return ESF_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        items[i] = sortable(keys[i], i);
    for (unsigned shift = 32; shift < 64; shift += 16) {
        radix_pass(items, count, shift, items + count);
        radix_pass(items + count, count, shift + 8, items);
    }
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)items[i];
    esf_arena_free(&arena);
    return ESF_OK;
}

static int compare_doubles(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

void esf_sort_numbers(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_doubles);
}
