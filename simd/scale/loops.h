/* The loops of scale.h. No cell depends on another, so the compiler vectorises them as they stand.
 */
#ifndef ESF_SIMD_SCALE_LOOPS_H
#define ESF_SIMD_SCALE_LOOPS_H

#include "simd/scale/scale.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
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

static inline uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A mask, since GCC turns a conditional into a branch around the arithmetic beside it. */
static inline double choose(bool first, double a, double b) {
    const uint64_t mask = first ? UINT64_MAX : 0;
    return double_of((bits_of(a) & mask) | (bits_of(b) & ~mask));
}

static inline double zero_if_missing(double value) {
    return double_of(bits_of(value) & (isnan(value) ? 0 : UINT64_MAX));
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

static void mark_outside(const double *restrict cells, size_t count, const double *restrict low,
                         const double *restrict high, uint8_t *restrict marks) {
    for (size_t i = 0; i < count; i++)
        marks[i] = !((cells[i] >= low[i]) & (cells[i] <= high[i]));
}

/* With x = 2^k * m and m within a factor of the root of 2 from 1, log(m) is twice the series of
 * atanh((m - 1) / (m + 1)). */
static inline double logarithm(double x) {
    const uint64_t root_half = 0x3fe6a09e667f3bcd, one = 0x3ff0000000000000;
    const bool tiny = x < DBL_MIN;
    const uint64_t bits = bits_of(x * choose(tiny, 0x1p54, 1));
    const uint64_t exponent = (bits + (one - root_half)) >> 52;
    const double m = double_of(bits + one - (exponent << 52));
    const double k = double_of(bits_of(0x1p52) | exponent) - (0x1p52 + 1023) - choose(tiny, 54, 0);
    const double s = (m - 1) / (m + 1), s2 = s * s, s4 = s2 * s2;
    const double odd =
        1.0 / 3 + s4 * (1.0 / 7 + s4 * (1.0 / 11 + s4 * (1.0 / 15 + s4 * (1.0 / 19))));
    const double even =
        1.0 / 5 + s4 * (1.0 / 9 + s4 * (1.0 / 13 + s4 * (1.0 / 17 + s4 * (1.0 / 21))));
    return k * M_LN2 + 2 * (s + s * (s2 * odd + s4 * even));
}

/* asinh(a) is log(1 + y) for the y below, which keeps the detail of a small a; and log(2a) for an a
 * whose square would overflow. */
static void transform(double *restrict cells, size_t count, const double *restrict curve) {
    for (size_t i = 0; i < count; i++) {
        const double cell = cells[i], product = fabs(cell * curve[i]);
        const double a = choose(product < DBL_MAX, product, DBL_MAX);
        const bool is_log = curve[i]<0, huge = a> 0x1p500;
        const double y = a + a * a / (1 + sqrt(1 + a * a)), u = 1 + y;
        const double lost = choose(u < 2, y - (u - 1), choose(huge, M_LN2, 0));
        const double plain = logarithm(choose(is_log | huge, a, u));
        const double curved = choose(is_log, plain, copysign(plain + lost, cell));
        cells[i] = choose((curve[i] == 0) | (isnan(cell) != 0), cell, curved);
    }
}

#define SCALE_KERNELS                                                                              \
    {                                                                                              \
        widen_floats, widen_bytes, extend, add_moments, scale, scale_floats, scale_bytes,          \
            mark_outside, transform                                                                \
    }

#endif
