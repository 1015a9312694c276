/* From a file to a dataset, and what the user is told of that. */
#ifndef ESF_CLI_INPUT_H
#define ESF_CLI_INPUT_H

#include "cli/command.h"

/* Sets job->target, truth and dataset from job->table, and adds to the job's counts of rows. */
esf_status cli_make_dataset(cli_job *job);

const char *cli_left_out_reason(const cli_job *job, const esf_left_out *column);

void cli_describe_table(cli_job *job);
void cli_describe_incomplete_rows(cli_job *job);

#endif
