/* How a table was read, in words. */
#ifndef ESF_CLI_SCALING_TEXT_H
#define ESF_CLI_SCALING_TEXT_H

#include "core/base/arena.h"

#include <esfera.h>

/* The options as they would be typed. */
const char *cli_reading_text(esf_arena *arena, const esf_read_options *reading);

#endif
