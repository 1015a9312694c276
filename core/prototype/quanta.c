#include "core/prototype/quanta.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/data/dataset.h"
#include "simd/maps/sums.h"

#include <float.h>
#include <math.h>

enum {
    SUM_BITS = 62,     /* no sum of quanta passes 2^62 */
    CELL_BITS = 50,    /* nor any cell 2^50, as a pivot requires */
    TYPICAL_BITS = 18, /* a typical cell is at least 2^18 quanta */
    SAMPLED_ROWS = 32
};

/* With n below 2^r and numbers below 2^e, each is at most 2^(62 - r) quanta. */
double esf_quantum_for(double largest, uint64_t n) {
    int exponent;
    int row_bits;
    frexp(largest, &exponent);
    frexp((double)n, &row_bits);
    return ldexp(1, exponent - (int)esf_min(CELL_BITS, (size_t)(SUM_BITS - row_bits)));
}

/* From the dataset's extremes, which it has kept within ESF_LARGEST_SCALED. */
static void find_range(const esf_dataset *dataset, size_t column, const esf_column_quanta *quanta) {
    const esf_scaling *scaling = esf_dataset_scaling(dataset);
    const esf_column_statistics *range = &dataset->selection.statistics[column];
    const bool known = scaling->scale != ESF_SCALE_UNIT && range->low <= range->high;
    const double low = (range->low - scaling->offset[column]) * scaling->factor[column];
    const double high = (range->high - scaling->offset[column]) * scaling->factor[column];
    quanta->low[column] = known ? (float)fmin(low, high) : -1;
    quanta->high[column] = known ? (float)fmax(low, high) : 1;
}

/* About the geometric mean of the sizes of a sample's cells that are not 0, which a wild one hardly
 * moves: a float's bits rise with its logarithm. */
static float typical_cell(const float *column, size_t d) {
    uint64_t sum = 0;
    uint64_t count = 0;
    for (size_t row = 0; row < SAMPLED_ROWS; row++) {
        const float size = fabsf(column[row * d]);
        uint32_t bits;
        memcpy(&bits, &size, sizeof bits);
        sum += size > 0 ? bits : 0;
        count += size > 0;
    }
    float typical = INFINITY;
    if (count > 0)
        memcpy(&typical, &(uint32_t){(uint32_t)(sum / count)}, sizeof typical);
    return typical;
}

esf_status esf_column_quanta_create(const esf_dataset *dataset, const esf_repeats *repeats,
                                    const esf_context *context, esf_arena *arena,
                                    esf_column_quanta *quanta) {
    const size_t d = esf_dataset_columns(dataset), padded = d + ESF_SUMS_PADDING;
    float *floats = ESF_NEW(arena, float, 3, padded);
    double *doubles = ESF_NEW(arena, double, 4, padded);
    float *sample = ESF_NEW(arena, float, SAMPLED_ROWS, d);
    ESF_TRY(esf_arena_status(arena));
    *quanta =
        (esf_column_quanta){floats,           floats + padded,      floats + 2 * padded,  doubles,
                            doubles + padded, doubles + 2 * padded, doubles + 3 * padded, false};
    size_t rows[SAMPLED_ROWS];
    for (size_t i = 0; i < SAMPLED_ROWS; i++)
        rows[i] = i * repeats->length / SAMPLED_ROWS;
    esf_repeats_locate(repeats, 0, SAMPLED_ROWS, rows);
    ESF_TRY(esf_dataset_gather_together(dataset, rows, SAMPLED_ROWS, context, sample));
    const double headroom = ldexp(1, -TYPICAL_BITS) / esf_quantum_for(1, repeats->total);
    for (size_t j = 0; j < d; j++) {
        find_range(dataset, j, quanta);
        const float largest = fmaxf(-quanta->low[j], quanta->high[j]);
        const double limit = typical_cell(sample + j, d) * headroom;
        const bool limited = limit < largest;
        quanta->limited |= limited;
        quanta->limit[j] = limited ? (float)limit : FLT_MAX;
        quanta->coarse[j] = esf_quantum_for(largest, repeats->total);
        quanta->fine[j] = esf_quantum_for(limited ? quanta->limit[j] : largest, repeats->total);
        quanta->coarse_pivot[j] = esf_pivot(quanta->coarse[j]);
        quanta->fine_pivot[j] = esf_pivot(quanta->fine[j]);
    }
    return ESF_OK;
}
