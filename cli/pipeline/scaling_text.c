#include "cli/pipeline/scaling_text.h"

#include "core/base/texts.h"

const char *cli_reading_text(esf_arena *arena, const esf_read_options *reading) {
    esf_texts parts = {0};
    if (reading->encoding)
        esf_append(arena, &parts, esf_format(arena, "--encoding %s", reading->encoding));
    if (reading->separator)
        esf_append(arena, &parts,
                   reading->separator == '\t'
                       ? "--separator tab"
                       : esf_format(arena, "--separator '%c'", reading->separator));
    if (reading->decimal)
        esf_append(arena, &parts, esf_format(arena, "--decimal %c", reading->decimal));
    if (reading->header)
        esf_append(arena, &parts,
                   reading->header == ESF_HEADER_YES ? "--header yes" : "--header no");
    if (reading->skip_lines)
        esf_append(arena, &parts, esf_format(arena, "--skip %zu", reading->skip_lines));
    for (size_t i = 0; i < reading->more_missing_count; i++)
        esf_append(arena, &parts, esf_format(arena, "--missing '%s'", reading->more_missing[i]));
    if (reading->no_compensate)
        esf_append(arena, &parts, "--no-compensate");
    return esf_join(arena, parts.items, parts.length, " ");
}
