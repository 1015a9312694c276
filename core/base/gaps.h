/* Rows of floats, in which a missing cell is NaN. */
#ifndef ESF_BASE_GAPS_H
#define ESF_BASE_GAPS_H

#include "core/esfera/base.h"

#include <math.h>

/* Whether a row has no cells at all. */
static inline bool esf_row_is_blank(const float *row, size_t columns) {
    for (size_t j = 0; j < columns; j++)
        if (!isnan(row[j]))
            return false;
    return true;
}

/* The mean of the cells that each column has; 0 if it has none. */
esf_status esf_column_means(const float *rows, size_t n, size_t d, float *mean);

#endif
