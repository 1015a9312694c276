/* Classic mode's parameters as options, for each command that takes them. */
#ifndef ESF_CLI_CLASSIC_OPTIONS_H
#define ESF_CLI_CLASSIC_OPTIONS_H

#include "cli/frame/options.h"
#include "core/networks/classic/parameters.h"

enum {
    CLI_CLASSIC_OPTIONS = ESF_PARAMETER_COUNT + 1
};

/* For a command's `defaults`: puts --preset and an option for each parameter after the command's
 * own. Its table has room for CLI_CLASSIC_OPTIONS more, and for the {0} that ends it. */
void cli_append_classic_options(cli_option *options);

/* The name of one of them that the user gave, or NULL. */
const char *cli_classic_option_given(const cli_arguments *arguments);

/* Changes the parameters that the user gave, the preset's first. */
esf_status cli_apply_classic_options(const cli_arguments *arguments,
                                     esf_classic_parameters *parameters);

#endif
