/* From the command line to a command, and back to an exit status. */
#ifndef ESF_CLI_DISPATCH_H
#define ESF_CLI_DISPATCH_H

#include "cli/pipeline/team.h"

/* `team` is NULL for a process that works alone. */
int cli_main(int argc, const char **argv, const cli_team *team);

#endif
