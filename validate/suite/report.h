#ifndef ESF_VALIDATE_REPORT_H
#define ESF_VALIDATE_REPORT_H

#include "plots/report.h"

#include <jansson.h>

/* Fills a report from the contents of validation.json. */
void esf_report_validation(plot_report *report, const json_t *results);

#endif
