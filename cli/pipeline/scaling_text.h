/* What a scaling does to a table, in words. */
#ifndef ESF_CLI_SCALING_TEXT_H
#define ESF_CLI_SCALING_TEXT_H

#include "cli/frame/messages.h"
#include "core/base/arena.h"

/* The options as they would be typed. */
const char *cli_reading_text(esf_arena *arena, const esf_read_options *reading);

typedef void cli_printer(const char *format, ...) CLI_PRINTF;

/* A line for the categories and one for the transforms, where there are any. */
void cli_describe_features(const esf_scaling *scaling, esf_arena *arena, cli_printer *print);

#endif
