/* Inputs that are uncorrelated and equally spread, on which gradient descent is fast. */
#ifndef ESF_SUPERVISED_WHITENING_H
#define ESF_SUPERVISED_WHITENING_H

#include "core/base/arena.h"

/* White input i is the sum, over j <= i, of matrix[i * columns + j] * (x[j] - mean[j]). */
typedef struct esf_whitening {
    size_t columns;
    double *mean, *matrix;
    bool *narrow; /* whether a column is all but fixed by those before it, yet has a part of its own
                   */
    size_t narrow_count;
} esf_whitening;

/* Fits it to `count` finite rows, whose weights sum to 1. */
esf_status esf_fit_whitening(const float *rows, const double *weights, size_t count, size_t columns,
                             esf_arena *arena, esf_whitening *whitening);

/* Multiplies a vector by the matrix, in place. */
void esf_whiten(const esf_whitening *whitening, double *vector);

#endif
