/* The fixed point in which a dataset's cells are summed.
 *
 * A column's quantum is the finest in which no sum of its cells can overflow. Beside one wild cell
 * that would round all others away, so a column then gets a limit: cells within it keep a fine
 * quantum, and those beyond are summed apart in a coarse one. */
#ifndef ESF_PROTOTYPE_QUANTA_H
#define ESF_PROTOTYPE_QUANTA_H

#include "core/prototype/repeats.h"

/* Each array has an entry for each column, and ESF_SUMS_PADDING more. */
typedef struct esf_column_quanta {
    float *low, *high; /* the range of the data */
    float *limit;
    double *fine, *coarse;
    double *fine_pivot, *coarse_pivot;
    bool limited; /* whether any cell lies beyond its limit */
} esf_column_quanta;

/* The finest power of two in which n numbers, none larger than this, can be summed. */
double esf_quantum_for(double largest, uint64_t n);

esf_status esf_column_quanta_create(const esf_dataset *dataset, const esf_repeats *repeats,
                                    const esf_context *context, esf_arena *arena,
                                    esf_column_quanta *quanta);

#endif
