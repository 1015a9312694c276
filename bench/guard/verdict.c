#include "bench/guard/verdict.h"

#include "core/base/sort.h"

#include <math.h>

const char *bench_verdict_name(bench_verdict verdict) {
    static const char *const names[] = {[BENCH_SAME] = "same",
                                        [BENCH_FASTER] = "faster",
                                        [BENCH_INCONCLUSIVE] = "inconclusive",
                                        [BENCH_SLOWER] = "slower"};
    return names[verdict];
}

double bench_median(double *values, size_t count) {
    esf_sort_numbers(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The interval runs from the rank-th smallest value to the rank-th largest; 0 if none will do. The
 * median lies below it only if fewer than `rank` of `count` fair coins fall heads. */
static size_t interval_rank(size_t count) {
    double chance = ldexp(1, -(int)count), tail = chance;
    size_t rank = 0;
    while (2 * tail <= 1 - BENCH_CONFIDENCE) {
        chance *= (double)(count - rank) / (double)(rank + 1);
        tail += chance;
        rank++;
    }
    return rank;
}

/* A change must probably pass the margin, and surely pass half of it. */
static bench_verdict verdict_of(const bench_change *change) {
    const double margin = 1 + BENCH_MARGIN, half_margin = 1 + BENCH_MARGIN / 2;
    if (change->ratio > margin && change->low > half_margin)
        return BENCH_SLOWER;
    if (change->ratio < 1 / margin && change->high < 1 / half_margin)
        return BENCH_FASTER;
    return change->low >= 1 / margin && change->high <= margin ? BENCH_SAME : BENCH_INCONCLUSIVE;
}

bench_change bench_judge(const char *name, double *ratios, size_t count) {
    bench_change change = {.name = name, .pairs = count, .ratio = bench_median(ratios, count)};
    const size_t rank = interval_rank(count);
    change.low = rank ? ratios[rank - 1] : NAN;
    change.high = rank ? ratios[count - rank] : NAN;
    change.verdict = verdict_of(&change);
    return change;
}

bench_verdict bench_overall(const bench_change *changes, size_t count) {
    bench_verdict overall = count ? BENCH_SAME : BENCH_INCONCLUSIVE;
    for (size_t i = 0; i < count; i++)
        overall = changes[i].verdict > overall ? changes[i].verdict : overall;
    return overall;
}
