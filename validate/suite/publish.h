/* The files of the matrix, the benchmarks and the guard. */
#ifndef ESF_VALIDATE_PUBLISH_H
#define ESF_VALIDATE_PUBLISH_H

#include "plots/report.h"

#include <jansson.h>

/* Writes the report, its charts as SVG and PNG, and says where they are. */
esf_status esf_publish_report(plot_report *report, const char *folder);

/* The same, with results.json beside it. It takes over the results. */
esf_status esf_publish_results(plot_report *report, json_t *results, const char *folder);

/* Replaces the file whole or not at all. Numbers keep all their digits. */
esf_status esf_write_json(const json_t *json, const char *path);

#endif
