/* Principal axes, with the same bits everywhere. */
#ifndef ESFERA_PRINCIPAL_H
#define ESFERA_PRINCIPAL_H

#include "base.h"

typedef struct esf_principal {
    size_t count;    /* of axes wanted, at most the number of columns */
    size_t rounds;   /* of subspace iteration: 2 find the rough span, 30 the axes one by one */
    float *mean;     /* d */
    float *axes;     /* count by d, orthonormal, widest first; zero past the data's rank */
    float *variance; /* count: of the rows along each axis */
} esf_principal;

/* Fills the arrays. A missing cell counts as its column's mean. It copies the rows twice, so hand
 * it a sample of a large table. */
ESF_API esf_status esf_principal_axes(const float *rows, size_t n, size_t d,
                                      const esf_context *context, const esf_principal *principal);

#endif
