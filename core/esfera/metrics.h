/* Measures of a clustering's quality. */
#ifndef ESFERA_METRICS_H
#define ESFERA_METRICS_H

#include "model.h"

/* Agreement of two labellings: 1 if they are the same partition, about 0 by chance. Rows with a
 * negative label in either are left out. */
ESF_API esf_status esf_adjusted_rand_index(const int32_t *first, const int32_t *second, size_t n,
                                           double *index);

#endif
