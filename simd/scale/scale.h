/* The passes that turn a table's numbers into a network's. Each works cell by cell on arrays of
 * `count` items, with no sum across cells, so every vector width gives the same bits. */
#ifndef ESF_SIMD_SCALE_H
#define ESF_SIMD_SCALE_H

#include "simd/family.h"

#include <stddef.h>
#include <stdint.h>

typedef struct esf_scale_kernels {
    /* The floats may have any alignment. */
    void (*widen_floats)(const void *floats, size_t count, double *cells);
    void (*widen_bytes)(const uint8_t *bytes, size_t count, double *cells);
    /* Lowers `low` and raises `high` to each cell, or adds 1 to `missing` where it is NaN. */
    void (*extend)(const double *cells, size_t count, double *low, double *high, double *missing);
    /* With z = (cell - offset) * factor, adds z to `sum` and z * z to `squares`, unless it is NaN.
     */
    void (*add_moments)(const double *cells, size_t count, const double *offset,
                        const double *factor, double *sum, double *squares);
    /* (float)((cell - offset) * factor) */
    void (*scale)(const double *cells, size_t count, const double *offset, const double *factor,
                  float *scaled);
    /* (cell - offset) * factor, all in floats. */
    void (*scale_floats)(const void *floats, size_t count, const float *offset, float factor,
                         float *scaled);
    void (*scale_bytes)(const uint8_t *bytes, size_t count, const float *offset, float factor,
                        float *scaled);
    /* Marks with 1 each cell that is NaN or lies beyond its bounds, and the others with 0. */
    void (*mark_outside)(const double *cells, size_t count, const double *low, const double *high,
                         uint8_t *marks);
    /* In place: log(cell) of a positive cell where the curve is -1, asinh(cell * curve) where it is
     * positive, and the cell itself where it is 0. Within a few units of the last place. */
    void (*transform)(double *cells, size_t count, const double *curve);
} esf_scale_kernels;

ESF_DECLARE_KERNELS(esf_scale_kernels);

#endif
