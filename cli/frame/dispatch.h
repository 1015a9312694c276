/* From the command line to a command, and back to an exit status. */
#ifndef ESF_CLI_DISPATCH_H
#define ESF_CLI_DISPATCH_H

#include "cli/pipeline/team.h"

/* In the order of their names; ends with NULL. */
extern const cli_command *const cli_commands[];

/* Sets the command's defaults, and lists its own options and then the shared ones. */
cli_option_list cli_command_options(const cli_command *command);

/* `team` is NULL for a process that works alone. */
int cli_main(int argc, const char **argv, const cli_team *team);

#endif
