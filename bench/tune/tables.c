#include "bench/guard/changes.h"
#include "bench/guard/samples.h"
#include "bench/tune/measure.h"
#include "bench/tune/report.h"

enum {
    TABLE_COLUMNS = 6
};

void bench_add_tables(plot_report *report, const bench_suite *suite) {
    plot_add_table(report, "All timings",
                   "The fastest call of each. A speed-up is over the scalar reference or, with "
                   "several threads, over one thread.",
                   TABLE_COLUMNS);
    PLOT_CELLS(report, "Benchmark", "ms a call", "ns a row", "Speed-up", "% of arithmetic peak",
               "% of memory peak");
    for (const bench_case *timed = suite->first; timed; timed = timed->next)
        if (bench_ns_per_row(timed) > 0)
            PLOT_CELLS(report, timed->name, plot_quantity(report, 1e3 * timed->seconds),
                       plot_quantity(report, bench_ns_per_row(timed)),
                       plot_quantity(report, bench_speed_up(timed)),
                       plot_quantity(report, bench_arithmetic_share(suite, timed)),
                       plot_quantity(report, bench_memory_share(suite, timed)));
}

void bench_add_previous_run(plot_report *report, const char *before, const char *after) {
    bench_samples samples = {0};
    if (bench_samples_load(&samples, BENCH_BEFORE, before) == ESF_OK &&
        bench_samples_load(&samples, BENCH_AFTER, after) == ESF_OK) {
        bench_change *changes = NULL;
        const size_t count =
            bench_samples_judge(&samples, bench_usual_filter(report), report, &changes);
        bench_add_change_chart(report, changes, count, "time",
                               "Against the previous run in this folder. Separate runs drift "
                               "apart; bench/compare.sh interleaves them and gives a verdict.");
    }
    bench_samples_free(&samples);
}
