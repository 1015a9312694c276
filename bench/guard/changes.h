/* Showing changes. */
#ifndef ESF_BENCH_CHANGES_H
#define ESF_BENCH_CHANGES_H

#include "bench/guard/verdict.h"
#include "plots/report.h"

/* Before against after. `measure` names what the ratios are of. */
void bench_add_change_chart(plot_report *report, const bench_change *changes, size_t count,
                            const char *measure, const char *caption);

/* "+10.3%", or a dash for NaN. */
const char *bench_percent_change(plot_report *report, double ratio);

#endif
