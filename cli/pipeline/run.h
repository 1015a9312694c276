#ifndef ESF_CLI_RUN_H
#define ESF_CLI_RUN_H

#include "cli/command.h"

/* The job's table and known columns, for the library's steps. Its notes go to the user. */
esf_run cli_run_of(const cli_job *job);

#endif
