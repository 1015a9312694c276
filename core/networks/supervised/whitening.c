/* Cholesky whitening. If the inputs' covariance is L L', then the inverse of L makes it the
 * identity. Its rows come from Gram-Schmidt: each column loses what the earlier ones explain, and
 * what is left is scaled to a variance of 1. All is in doubles, since the differences that matter
 * here may be a ten-thousandth of the columns. */
#include "core/networks/supervised/whitening.h"

#include "core/base/error.h"

#include <math.h>

/* Less than this share of a column's variance is the rounding of floats. */
static const double ROUNDING_VARIANCE = 1e-11;
static const double NARROW_VARIANCE = 0.02;

/* The lower triangle. */
static void find_covariance(const float *rows, const double *weights, size_t count,
                            const esf_whitening *whitening, double *restrict centred,
                            double *restrict covariance) {
    const size_t d = whitening->columns;
    for (size_t row = 0; row < count; row++)
        for (size_t j = 0; j < d; j++)
            whitening->mean[j] += weights[row] * rows[row * d + j];
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < d; i++) {
            centred[i] = rows[row * d + i] - whitening->mean[i];
            const double weighted = weights[row] * centred[i];
            for (size_t j = 0; j <= i; j++)
                covariance[i * d + j] += weighted * centred[j];
        }
    }
}

/* A column that is constant, or that the others fix, is left unscaled and explains no later one. */
static void orthogonalise(esf_whitening *whitening, const double *covariance, bool *independent) {
    const size_t d = whitening->columns;
    for (size_t i = 0; i < d; i++) {
        double *row = whitening->matrix + i * d;
        const double variance = covariance[i * d + i];
        double left = variance;
        row[i] = 1;
        for (size_t earlier = 0; earlier < i; earlier++) {
            const double *basis = whitening->matrix + earlier * d;
            double overlap = 0;
            for (size_t j = 0; independent[earlier] && j <= earlier; j++)
                overlap += basis[j] * covariance[i * d + j];
            for (size_t j = 0; j <= earlier; j++)
                row[j] -= overlap * basis[j];
            left -= overlap * overlap;
        }
        double reach = 0; /* what is left when roundings add up and the signals cancel */
        for (size_t j = 0; j <= i; j++)
            reach +=
                row[j] * row[j] * (covariance[j * d + j] + whitening->mean[j] * whitening->mean[j]);
        independent[i] = left > ROUNDING_VARIANCE * reach;
        if (!independent[i])
            continue;
        whitening->narrow[i] = left < NARROW_VARIANCE * variance;
        whitening->narrow_count += whitening->narrow[i];
        for (size_t j = 0; j <= i; j++)
            row[j] /= sqrt(left);
    }
}

esf_status esf_fit_whitening(const float *rows, const double *weights, size_t count, size_t columns,
                             esf_arena *arena, esf_whitening *whitening) {
    *whitening = (esf_whitening){.columns = columns};
    whitening->narrow = ESF_NEW(arena, bool, columns, 1);
    whitening->mean = ESF_NEW(arena, double, columns, 1);
    whitening->matrix = ESF_NEW(arena, double, columns, columns);
    double *covariance = ESF_NEW(arena, double, columns, columns);
    double *centred = ESF_NEW(arena, double, columns, 1);
    bool *independent = ESF_NEW(arena, bool, columns, 1);
    ESF_TRY(esf_arena_status(arena));
    find_covariance(rows, weights, count, whitening, centred, covariance);
    orthogonalise(whitening, covariance, independent);
    return ESF_OK;
}

void esf_whiten(const esf_whitening *whitening, double *vector) {
    for (size_t i = whitening->columns; i-- > 0;) {
        double sum = 0;
        for (size_t j = 0; j <= i; j++)
            sum += whitening->matrix[i * whitening->columns + j] * vector[j];
        vector[i] = sum;
    }
}
