/* The steps that training and `predict` share: read, scale, train, label, write, report. */
#ifndef ESF_CLI_PIPELINE_H
#define ESF_CLI_PIPELINE_H

#include "cli/pipeline/output.h"

esf_status cli_run_training(cli_job *job);

/* Applies job->model to files, which are read in batches. */
esf_status cli_run_prediction(cli_job *job, esf_texts files);

#endif
