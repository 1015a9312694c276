/* Help, made from the commands' own tables. */
#ifndef ESF_CLI_HELP_H
#define ESF_CLI_HELP_H

#include "cli/command.h"

#define CLI_TAGLINE "fast, exact and reproducible competitive neural networks"

void cli_print_overview(FILE *stream);
esf_status cli_print_command_help(const cli_command *command, esf_arena *arena);

/* "esfera compete DATA -k N [OPTION...]" */
const char *cli_usage(const cli_command *command, const cli_option_list *options, esf_arena *arena);
const char *cli_description(const cli_command *command, esf_arena *arena);
/* "-o, --output DIR" */
const char *cli_option_synopsis(const cli_option *option, esf_arena *arena);
/* Its help, with its present value as the default. */
const char *cli_option_help(const cli_option *option, esf_arena *arena);

#endif
