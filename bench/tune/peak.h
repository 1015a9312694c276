/* Loops that do nothing but arithmetic or reading, to measure what this machine can do. */
#ifndef ESF_BENCH_PEAK_H
#define ESF_BENCH_PEAK_H

#include "simd/family.h"

#include <stddef.h>

typedef struct bench_peak_kernels {
    /* Additions and multiplications, never fused, since no result may be. Returns how many. */
    double (*compute)(size_t rounds);
    /* Returns the sum. The count is a multiple of 256. */
    float (*read)(const float *values, size_t count);
} bench_peak_kernels;

ESF_DECLARE_KERNELS(bench_peak_kernels);

#endif
