/* Prototypes in the data's own units. */
#ifndef ESF_IO_RESULTS_CODES_H
#define ESF_IO_RESULTS_CODES_H

#include "core/esfera/dataset.h"

/* The number with the fewest decimals that scales to this cell, so that a prototype at 5.1 is not
 * shown at 5.1000000218. */
double esf_unscaled_cell(const esf_scaling *scaling, size_t column, float cell);

#endif
