/* Showing changes, and writing a job's files. */
#ifndef ESF_BENCH_CHANGES_H
#define ESF_BENCH_CHANGES_H

#include "bench/guard/verdict.h"
#include "plots/report.h"

#include <jansson.h>

/* Before against after. `measure` names what the ratios are of. */
void bench_add_change_chart(plot_report *report, const bench_change *changes, size_t count,
                            const char *measure, const char *caption);

/* "+10.3%", or a dash for NaN. */
const char *bench_percent_change(plot_report *report, double ratio);

/* Writes the report, its charts as SVG and PNG, and says where they are. */
esf_status bench_publish(plot_report *report, const char *folder);

/* The same, with results.json beside it. It takes over the results. */
esf_status bench_publish_results(plot_report *report, json_t *results, const char *folder);

/* Replaces the file whole or not at all. Numbers keep all their digits. */
esf_status bench_write_json(const json_t *json, const char *path);

#endif
