/* The registered commands, and the options of each. */
#ifndef ESF_CLI_COMMANDS_H
#define ESF_CLI_COMMANDS_H

#include "cli/command.h"

/* In the order of their names; ends with NULL. */
extern const cli_command *const cli_commands[];

/* Its network's, its own and the shared ones. The caller frees the set, even after a failure. */
esf_status cli_command_options(const cli_command *command, esf_options **options);

#endif
