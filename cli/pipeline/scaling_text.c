#include "cli/pipeline/scaling_text.h"

#include "cli/frame/texts.h"

const char *cli_reading_text(esf_arena *arena, const esf_read_options *reading) {
    cli_texts parts = {0};
    if (reading->encoding)
        cli_append(arena, &parts, cli_format(arena, "--encoding %s", reading->encoding));
    if (reading->separator)
        cli_append(arena, &parts,
                   reading->separator == '\t'
                       ? "--separator tab"
                       : cli_format(arena, "--separator '%c'", reading->separator));
    if (reading->decimal)
        cli_append(arena, &parts, cli_format(arena, "--decimal %c", reading->decimal));
    if (reading->header)
        cli_append(arena, &parts,
                   reading->header == ESF_HEADER_YES ? "--header yes" : "--header no");
    if (reading->skip_lines)
        cli_append(arena, &parts, cli_format(arena, "--skip %zu", reading->skip_lines));
    for (size_t i = 0; i < reading->more_missing_count; i++)
        cli_append(arena, &parts, cli_format(arena, "--missing '%s'", reading->more_missing[i]));
    if (reading->no_compensate)
        cli_append(arena, &parts, "--no-compensate");
    return cli_join(arena, parts.items, parts.length, " ");
}
