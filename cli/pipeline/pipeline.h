/* The steps that training and `predict` share: read, scale, train, label, write, report. */
#ifndef ESF_CLI_PIPELINE_H
#define ESF_CLI_PIPELINE_H

#include "cli/command.h"

#define CLI_LABELS_FILE "labels.csv"
#define CLI_CODES_FILE "codes.csv"
#define CLI_MODEL_FILE "model.safetensors"
#define CLI_REPORT_FILE "report.html"

esf_status cli_run_training(cli_job *job);

/* Applies job->model to a file, which is read in batches. */
esf_status cli_run_prediction(cli_job *job, const char *path);

void cli_free_job(cli_job *job);

enum {
    CLI_NAME_WIDTH = 24
};

/* Facts for people, one to a line. */
void cli_print_facts(const esf_fact *facts, size_t count, esf_fact_group group);

#endif
