/* Principal axes, and the dot product that they rest on. */
#ifndef ESF_NUMERIC_PRINCIPAL_H
#define ESF_NUMERIC_PRINCIPAL_H

#include "core/esfera/principal.h"

/* A dot product summed in double precision, in a fixed order. */
double esf_precise_dot(const float *a, const float *b, size_t count);

#endif
