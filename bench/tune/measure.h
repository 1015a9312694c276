/* Timing a case. Its time is that of its fastest call, which other work on the machine disturbs
 * far less than the mean. */
#ifndef ESF_BENCH_MEASURE_H
#define ESF_BENCH_MEASURE_H

#include "bench/tune/cases.h"

/* Calls the case's work for as long as `keep_running` says, and updates its figures. `seconds`
 * is this run's fastest call. */
esf_status bench_measure(bench_case *timed, bool (*keep_running)(void *user), void *user,
                         double *seconds);

/* Runs what the figures below need, unless it has run already: the reference, the peaks, and
 * a headline's turns. */
esf_status bench_complete(const bench_suite *suite, bench_case *timed);

/* Each is NaN where it does not apply or something that it needs has not run. */
double bench_ns_per_row(const bench_case *timed);
double bench_speed_up(const bench_case *timed);
double bench_flops_per_second(const bench_case *timed);
double bench_bytes_per_second(const bench_case *timed);
/* In percent of one thread's peaks, for a kernel on one thread. */
double bench_arithmetic_share(const bench_suite *suite, const bench_case *timed);
double bench_memory_share(const bench_suite *suite, const bench_case *timed);

#endif
