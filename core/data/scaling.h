/* Choosing the offset and factor of each column. */
#ifndef ESF_DATA_SCALING_H
#define ESF_DATA_SCALING_H

#include "core/data/statistics.h"
#include "core/esfera/dataset.h"

/* What ESF_SCALE_AUTO stands for with this data, and why. Needs the extents only. */
esf_scale esf_choose_scale(const esf_matrix *matrix, const esf_column_statistics *columns,
                           const char **reason);

/* The huge number that seems to stand for the column's missing cells, or 0. */
double esf_find_fill_value(const esf_matrix *matrix, size_t column,
                           const esf_column_statistics *extents);

bool esf_scale_needs_moments(esf_scale scale);

/* Writes an offset and a factor for each column, and returns the distance unit. */
double esf_fit_scale(esf_scale scale, const esf_matrix *matrix,
                     const esf_column_statistics *columns, double *offset, double *factor);

#endif
