/* The command line, read into a set of the library's options. */
#ifndef ESF_CLI_OPTIONS_H
#define ESF_CLI_OPTIONS_H

#include "core/base/texts.h"
#include "core/esfera/options.h"

/* "--final-radius" */
const char *cli_flag(const esf_option *option, esf_arena *arena);

/* argv[0] is the command's name. Options and operands may come in any order. */
esf_status cli_parse_arguments(int argc, const char **argv, esf_arena *arena, esf_options *options,
                               esf_texts *operands);

#endif
