/* Timings of two sides, gathered from esfera-bench's JSON. */
#ifndef ESF_BENCH_SAMPLES_H
#define ESF_BENCH_SAMPLES_H

#include "bench/guard/verdict.h"
#include "plots/report.h"

#include <jansson.h>

#define BENCH_TIME_COUNTER "ns_per_row"

enum {
    BENCH_MACHINE_BYTES = 512,
    BENCH_MOST_PAIRS = 1000
};

typedef enum bench_side {
    BENCH_BEFORE,
    BENCH_AFTER,
    BENCH_SIDES
} bench_side;

/* Starts zeroed. */
typedef struct bench_samples {
    json_t *times[BENCH_SIDES]; /* for each benchmark's name, an array of ns a row */
    json_t *context;            /* of the first results */
} bench_samples;

/* The processor and the operating system. */
void bench_describe_machine(char text[BENCH_MACHINE_BYTES]);

/* Both refuse, with ESF_ERROR_UNSUPPORTED, results from another machine than the first ones. */
esf_status bench_samples_add(bench_samples *samples, bench_side side, const json_t *results);
esf_status bench_samples_load(bench_samples *samples, bench_side side, const char *path);
void bench_samples_free(bench_samples *samples);

/* Pairs the sides' timings in order. `pairs` is 0 if a side has none. */
bench_change bench_samples_change(const bench_samples *samples, const char *name);

/* The changes of all benchmarks that both sides have and the extended regular expression matches,
 * in the report's memory. Returns how many. */
size_t bench_samples_judge(const bench_samples *samples, const char *filter, plot_report *report,
                           bench_change **changes);

/* Matches each kernel shape and each network once, on one thread of the fastest set. */
const char *bench_usual_filter(plot_report *report);

#endif
