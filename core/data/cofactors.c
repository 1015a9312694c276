/* asinh(x / c) is linear within about c of zero, and logarithmic beyond. Unstained cells lie around
 * zero, as widely as noise and compensation spread them. If c is less than their standard
 * deviation, the transform cuts them in two; if it is far more, dim populations merge with them.
 *
 * Only noise makes a reading negative, so the negative readings show that spread whatever share of
 * the cells is stained. As for the logicle scale (Parks, Roederer and Moore, 2006), it is taken
 * from their fifth percentile, which is two standard deviations. A channel whose readings all lie
 * above zero is made logarithmic from its own fifth percentile on. */
#include "core/data/cofactors.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/esfera/dataset.h"

#include <math.h>

#define MASS_COFACTOR 5     /* the field's custom, since Bendall and others (2011) */
#define SHARE_OF_SPREAD 0.6 /* a fifth more than the deviation, which leaves one peak */

enum {
    SAMPLED_ROWS = 1 << 13,
    PERCENTILE_DIVISOR = 20,
    LEAST_NEGATIVES = 20 /* fewer may be faults */
};

static double fit(double *readings, size_t count) {
    esf_sort_numbers(readings, count);
    size_t negatives = 0;
    while (negatives < count && readings[negatives] < 0)
        negatives++;
    const bool telling = negatives >= LEAST_NEGATIVES || 10 * negatives > count;
    const double spread = telling ? -SHARE_OF_SPREAD * readings[negatives / PERCENTILE_DIVISOR] : 0;
    const double lowest = readings[telling ? count / PERCENTILE_DIVISOR
                                           : negatives + (count - negatives) / PERCENTILE_DIVISOR];
    return fmax(spread, lowest);
}

esf_status esf_choose_cofactor(const esf_table *table, size_t column, double *cofactor) {
    const bool curved = table->cytometry && table->roles[column] == ESF_ROLE_DATA;
    *cofactor = curved ? MASS_COFACTOR : 0;
    if (!curved || table->cytometry == ESF_MASS_CYTOMETRY)
        return ESF_OK;
    const size_t rows = table->cells.rows, sampled = esf_min(rows, SAMPLED_ROWS);
    esf_arena arena = {0};
    double *readings = ESF_NEW(&arena, double, sampled, 1);
    ESF_TRY(esf_arena_status(&arena));
    size_t count = 0;
    for (size_t i = 0; i < sampled; i++) {
        readings[count] = esf_matrix_cell(&table->cells, i * rows / sampled, column);
        /* Instruments that cannot store a negative reading pile them up at zero. */
        count += isfinite(readings[count]) && readings[count] != 0;
    }
    *cofactor =
        count > 0 ? fmin(fmax(fit(readings, count), 1 / ESF_LARGEST_COFACTOR), ESF_LARGEST_COFACTOR)
                  : 1;
    esf_arena_free(&arena);
    return ESF_OK;
}
