/* Sorting with ties broken by index, so that the order is the same with any C library. */
#ifndef ESF_BASE_SORT_H
#define ESF_BASE_SORT_H

#include "core/esfera/base.h"

/* Writes the indices of the keys, smallest key first. No key is NaN; count fits 32 bits. */
esf_status esf_sort_order(const float *keys, size_t count, uint32_t *order);

/* In place, smallest first. None is NaN; 0 and -0 may come in either order. */
void esf_sort_numbers(double *numbers, size_t count);

#endif
