/* Between the data's own units and a network's, for rows that belong to no table. */
#ifndef ESF_DATA_OWN_UNITS_H
#define ESF_DATA_OWN_UNITS_H

#include "core/base/arena.h"
#include "core/esfera/dataset.h"

typedef struct esf_row_scaler esf_row_scaler;

/* It lies in the arena, and the scaling must outlive it. NULL if the arena fails. */
const esf_row_scaler *esf_row_scaler_prepare(const esf_scaling *scaling, esf_isa isa,
                                             esf_arena *arena);

/* Gives `count` rows from row `first` the bits that a dataset would, or refuses them as it would.
 * It allocates nothing, and many threads may share a scaler. */
esf_status esf_row_scaler_apply(const esf_row_scaler *scaler, const double *rows, size_t first,
                                size_t count, float *scaled);

/* The number with the fewest decimals that scales to this cell, so that a prototype at 5.1 is not
 * shown at 5.1000000218. */
double esf_unscaled_cell(const esf_scaling *scaling, size_t column, float cell);

#endif
