/* The checks that every search call makes of its arguments. */
#ifndef ESF_SEARCH_ARGUMENTS_H
#define ESF_SEARCH_ARGUMENTS_H

#include "core/esfera/search.h"

bool esf_all_finite(const float *values, size_t count);

esf_status esf_check_codes(const float *codes, size_t k, size_t d, esf_metric metric);
/* Rows that serve as their own codes. */
esf_status esf_check_table(const float *rows, size_t n, size_t d, esf_metric metric);

/* `result` is the array that the call must fill. */
esf_status esf_check_rows(const float *rows, size_t n, size_t d, const void *result);

#endif
