#include "core/prototype/repeats.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <math.h>

enum {
    /* Copies take bits from the sums of cells, so weights get 16 on average, or more if few. */
    WEIGHT_BITS = 16,
    FEWEST_TOTAL_BITS = 30,
    MOST_TOTAL_BITS = ESF_ROW_BITS - 2,
    /* Weights such as countries' populations must not make an epoch last for ever. */
    LONG_EPOCH = 1 << 20,
    MOST_STEPS_A_ROW = 16
};

static uint64_t copies_of(double weight, double copy_weight) {
    return weight > 0 ? (uint64_t)fmax(round(weight / copy_weight), 1) : 0;
}

esf_repeats esf_repeats_measure(const esf_dataset *dataset) {
    const size_t n = esf_dataset_rows(dataset);
    const double *weights = esf_dataset_weights(dataset);
    if (!weights)
        return (esf_repeats){n, 1, n, .rows = n};
    double sum = 0;
    size_t weighted = 0;
    bool whole = true;
    for (size_t row = 0; row < n; row++) {
        sum += weights[row];
        weighted += weights[row] > 0;
        whole &= weights[row] == floor(weights[row]);
    }
    const size_t longest = esf_max(LONG_EPOCH, MOST_STEPS_A_ROW * weighted);
    if (whole && ilogb(sum) < MOST_TOTAL_BITS)
        return (esf_repeats){(uint64_t)sum, 1, esf_min((size_t)sum, longest), .rows = n};
    const size_t bits = esf_clamp((size_t)ilogb((double)weighted) + WEIGHT_BITS, FEWEST_TOTAL_BITS,
                                  MOST_TOTAL_BITS);
    esf_repeats repeats = {0, ldexp(1, ilogb(sum) - (int)bits), weighted, .rows = n};
    for (size_t row = 0; row < n; row++)
        repeats.total += copies_of(weights[row], repeats.copy_weight);
    return repeats;
}

esf_status esf_repeats_create(const esf_dataset *dataset, esf_arena *arena, esf_repeats *repeats) {
    const size_t n = esf_dataset_rows(dataset);
    const double *weights = esf_dataset_weights(dataset);
    *repeats = esf_repeats_measure(dataset);
    if ((n | repeats->total) >> ESF_ROW_BITS)
        return ESF_FAIL(ESF_ERROR_LIMIT, "%zu rows are past the limit of 2^%d", n, ESF_ROW_BITS);
    if (!weights)
        return ESF_OK;
    uint64_t *before = repeats->before = ESF_NEW(arena, uint64_t, n + 1, 1);
    for (size_t row = 0; before && row < n; row++)
        before[row + 1] = before[row] + copies_of(weights[row], repeats->copy_weight);
    return esf_arena_status(arena);
}

void esf_repeats_locate(const esf_repeats *repeats, uint64_t phase, size_t count, size_t *places) {
    for (size_t i = 0; repeats->chosen && i < count; i++)
        places[i] = repeats->chosen[places[i]];
    for (size_t i = 0; repeats->before && i < count; i++) {
        const uint64_t copy =
            (uint64_t)(((__uint128_t)places[i] * repeats->total + phase % repeats->total) /
                       repeats->length);
        size_t row = 0;
        for (size_t span = repeats->rows; span > 1; span -= span / 2)
            row += repeats->before[row + span / 2] <= copy ? span / 2 : 0;
        places[i] = row;
    }
}
