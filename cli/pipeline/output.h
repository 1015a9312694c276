/* What a job leaves behind: its files, and its summary on the screen. */
#ifndef ESF_CLI_OUTPUT_H
#define ESF_CLI_OUTPUT_H

#include "cli/command.h"

#define CLI_LABELS_FILE "labels.csv"
#define CLI_CODES_FILE "codes.csv"
#define CLI_MODEL_FILE "model.safetensors"
#define CLI_REPORT_FILE "report.html"

void cli_free_job(cli_job *job);

enum {
    CLI_NAME_WIDTH = 26
};

/* Facts for people, one to a line. */
void cli_print_facts(const esf_fact *facts, size_t count, esf_fact_group group);

#endif
