/* The report on the cases that have run. */
#ifndef ESF_BENCH_REPORT_H
#define ESF_BENCH_REPORT_H

#include "bench/tune/cases.h"
#include "plots/report.h"

/* Key figures, speed-ups, the roofline, thread scaling, and accuracy against time. */
void bench_add_charts(plot_report *report, const bench_suite *suite);
void bench_add_tables(plot_report *report, const bench_suite *suite);

/* Before against after, if both result files can be read and come from one machine. */
void bench_add_previous_run(plot_report *report, const char *before, const char *after);

#endif
