#include "cli/command.h"

const cli_command cli_counterprop_command = {
    .name = "counterprop",
    .operands = "DATA",
    .summary = "Learn classes or numbers by counterpropagation",
    .details = "A competitive or sphere layer covers the rows with units, and an output layer "
               "learns each unit's commonest class or mean value.",
    .network = "counterprop",
    .shared = CLI_SUPERVISED};
