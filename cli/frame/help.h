/* Help, made from the commands' own tables. */
#ifndef ESF_CLI_HELP_H
#define ESF_CLI_HELP_H

#include "cli/command.h"

#define CLI_TAGLINE "fast, exact and reproducible competitive neural networks"

void cli_print_overview(FILE *stream);
esf_status cli_print_command_help(const cli_command *command, esf_arena *arena);

typedef struct cli_option_help {
    const esf_option *option;
    const char *synopsis; /* "-o, --output DIR" */
    const char *text;     /* with the default */
} cli_option_help;

typedef struct cli_help {
    const char *usage; /* "esfera compete DATA -k N [OPTION...]" */
    const char *description;
    size_t count, own_count; /* a command's own options come before the shared ones */
    cli_option_help *options;
} cli_help;

/* All of it lies in the arena. */
esf_status cli_command_help(const cli_command *command, esf_arena *arena, cli_help *help);

const char *cli_join_choices(const esf_option *option, const char *separator, esf_arena *arena);

#endif
