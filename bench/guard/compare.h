/* Timing two builds against each other. */
#ifndef ESF_BENCH_COMPARE_H
#define ESF_BENCH_COMPARE_H

#include "bench/guard/samples.h"

typedef struct bench_comparison {
    const char *sides[BENCH_SIDES]; /* two build folders, or two result files */
    const char *filter;             /* NULL: bench_usual_filter */
    size_t most_rounds;
    const char *folder; /* for results.json and the report */
} bench_comparison;

/* Prints each benchmark's change, and the verdict. */
esf_status bench_compare(const bench_comparison *comparison, bench_verdict *verdict);

#endif
