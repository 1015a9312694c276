/* What the commands of the four supervised networks share. */
#ifndef ESF_CLI_SUPERVISED_H
#define ESF_CLI_SUPERVISED_H

#include "cli/command.h"

/* Reads the target, trains job->model, and says what came of it. */
esf_status cli_supervise(cli_job *job);

/* Makes the wild ones among the target's values NaN, as the training did. */
void cli_blank_wild_targets(const cli_job *job, double *values);

/* After that: the list of held-out rows, and their charts. */
esf_status cli_supervised_write(cli_job *job);
esf_status cli_supervised_report(cli_job *job, plot_report *report, const plot_run *run);

#endif
