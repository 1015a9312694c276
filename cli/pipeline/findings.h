/* Telling the user of missing, wild and unseen cells, over all the batches of a file. */
#ifndef ESF_CLI_FINDINGS_H
#define ESF_CLI_FINDINGS_H

#include "cli/command.h"
#include "core/base/json.h"

/* Adds job->dataset's rows and findings to the job's. */
esf_status cli_add_findings(cli_job *job);

void cli_describe_findings(cli_job *job);

/* Takes over the object, and returns it with the findings added, or NULL. */
json_t *cli_add_findings_json(const cli_job *job, json_t *object);

#endif
