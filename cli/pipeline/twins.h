/* Labels that are probably one label typed in two ways, such as "male" and "Male". */
#ifndef ESF_CLI_TWINS_H
#define ESF_CLI_TWINS_H

#include "cli/command.h"

/* They stay separate classes, since case can matter. The column may be absent. */
esf_status cli_warn_of_twin_labels(cli_job *job, const cli_column *column);

#endif
