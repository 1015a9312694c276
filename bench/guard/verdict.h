/* From paired timings to a verdict. */
#ifndef ESF_BENCH_VERDICT_H
#define ESF_BENCH_VERDICT_H

#include <stddef.h>

/* In the order in which one outweighs another. */
typedef enum bench_verdict {
    BENCH_SAME,
    BENCH_FASTER,
    BENCH_INCONCLUSIVE,
    BENCH_SLOWER
} bench_verdict;

#define BENCH_CONFIDENCE 0.99
#define BENCH_MARGIN 0.05 /* a smaller change counts as none */

/* Ratios are of after to before. */
typedef struct bench_change {
    const char *name;
    size_t pairs;
    double ratio;
    double low, high; /* NaN when there are too few pairs for an interval */
    bench_verdict verdict;
} bench_change;

const char *bench_verdict_name(bench_verdict verdict);

/* Sorts the values. There is at least one. */
double bench_median(double *values, size_t count);

/* Sorts the ratios. The interval for their median comes from the sign test, which assumes nothing
 * of the noise, and needs eight pairs. */
bench_change bench_judge(const char *name, double *ratios, size_t count);

/* The weightiest verdict; inconclusive if there is none. */
bench_verdict bench_overall(const bench_change *changes, size_t count);

#endif
