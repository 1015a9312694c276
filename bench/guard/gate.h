/* Holding a build's figures (see figures.h) against the baseline's. */
#ifndef ESF_BENCH_GATE_H
#define ESF_BENCH_GATE_H

#include "plots/report.h"

#include <jansson.h>

#define BENCH_COUNT_MARGIN 0.02

/* Returns an array of sentences, one for each reason to fail, and adds to the report. */
json_t *bench_gate_objections(json_t *baseline, json_t *figures, plot_report *report);

/* Measures this build, prints the objections and the verdict, and writes results.json and the
 * report. With `accept`, it then makes the figures the new baseline, and passes. */
esf_status bench_gate(const char *self, const char *baseline_path, bool accept, const char *folder,
                      bool *passed);

#endif
