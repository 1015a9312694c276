/* The loops of scale.h. No cell depends on another, so the compiler vectorises them as they stand.
 */
#ifndef ESF_SIMD_SCALE_LOOPS_H
#define ESF_SIMD_SCALE_LOOPS_H

#include "simd/scale/scale.h"

#include <math.h>
#include <string.h>

static void widen_floats(const void *restrict floats, size_t count, double *restrict cells) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        cells[i] = value;
    }
}

static void widen_bytes(const uint8_t *restrict bytes, size_t count, double *restrict cells) {
    for (size_t i = 0; i < count; i++)
        cells[i] = bytes[i];
}

static void extend(const double *restrict cells, size_t count, double *restrict low,
                   double *restrict high, double *restrict missing) {
    for (size_t i = 0; i < count; i++) {
        const double cell = cells[i], lowest = low[i], highest = high[i];
        low[i] = cell < lowest ? cell : lowest;
        high[i] = cell > highest ? cell : highest;
        missing[i] += (double)(isnan(cell) != 0);
    }
}

/* A mask, since GCC turns a conditional into a branch around the arithmetic that follows. */
static inline double zero_if_missing(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= isnan(value) ? 0 : UINT64_MAX;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static void add_moments(const double *restrict cells, size_t count, const double *restrict offset,
                        const double *restrict factor, double *restrict sum,
                        double *restrict squares) {
    for (size_t i = 0; i < count; i++) {
        const double z = zero_if_missing((cells[i] - offset[i]) * factor[i]);
        sum[i] += z;
        squares[i] += z * z;
    }
}

static void scale(const double *restrict cells, size_t count, const double *restrict offset,
                  const double *restrict factor, float *restrict scaled) {
    for (size_t i = 0; i < count; i++)
        scaled[i] = (float)((cells[i] - offset[i]) * factor[i]);
}

static void scale_floats(const void *restrict floats, size_t count, const float *restrict offset,
                         float factor, float *restrict scaled) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        scaled[i] = (value - offset[i]) * factor;
    }
}

static void scale_bytes(const uint8_t *restrict bytes, size_t count, const float *restrict offset,
                        float factor, float *restrict scaled) {
    for (size_t i = 0; i < count; i++)
        scaled[i] = ((float)bytes[i] - offset[i]) * factor;
}

#define SCALE_KERNELS                                                                              \
    { widen_floats, widen_bytes, extend, add_moments, scale, scale_floats, scale_bytes }

#endif
