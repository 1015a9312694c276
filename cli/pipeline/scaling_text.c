#include "cli/pipeline/scaling_text.h"

#include "cli/frame/texts.h"
#include "core/base/numbers.h"

enum {
    SHOWN_BYTES = 256
};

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

void cli_describe_features(const esf_scaling *scaling, esf_arena *arena, cli_printer *print) {
    cli_texts categories = {0}, transformed = {0};
    for (size_t j = 0, levels; scaling->features && j < scaling->columns; j += esf_max(levels, 1)) {
        const esf_feature *feature = &scaling->features[j];
        levels = esf_scaling_levels(scaling, j);
        if (levels > 0)
            cli_append(
                arena, &categories,
                cli_format(arena, "%s (%s)", feature->column, cli_amount(arena, levels, "level")));
        char text[SHOWN_BYTES];
        esf_scaling_describe_column(scaling, j, text, sizeof text);
        if (feature->transform > ESF_TRANSFORM_NONE)
            cli_append(arena, &transformed, cli_format(arena, "%s", text));
    }
    if (categories.length > 0)
        print("Categories: %s", cli_list(arena, categories.items, categories.length));
    if (transformed.length > 0)
        print("Transformed: %s", cli_list(arena, transformed.items, transformed.length));
}
