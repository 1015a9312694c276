#include "cli/frame/options.h"

#include "core/base/error.h"

#include <popt.h>
#include <stdlib.h>
#include <string.h>

static esf_status take_option(poptContext parser, const cli_option *option, esf_arena *arena) {
    if (option->flag) {
        *option->flag = true;
        return ESF_OK;
    }
    char *text = poptGetOptArg(parser);
    if (!text)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
    const esf_status status = cli_store_value(option, text, arena);
    free(text);
    return status;
}

static esf_status take_arguments(poptContext parser, esf_arena *arena, cli_arguments *arguments) {
    int found;
    while ((found = poptGetNextOpt(parser)) >= 0) {
        if (found == 0) {
            char *operand = poptGetOptArg(parser);
            if (!operand)
                return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
            cli_append(arena, &arguments->operands, cli_format(arena, "%s", operand));
            free(operand);
            continue;
        }
        arguments->given[found - 1] = true;
        ESF_TRY(take_option(parser, arguments->options.items[found - 1], arena));
    }
    if (found != -1)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%s: %s", poptBadOption(parser, POPT_BADOPTION_NOALIAS),
                        poptStrerror(found));
    return esf_arena_status(arena);
}

esf_status cli_parse_arguments(int argc, const char **argv, esf_arena *arena,
                               cli_arguments *arguments) {
    /* popt only splits the words: its own numbers would read 010 as eight. */
    struct poptOption table[CLI_MAX_OPTIONS + 1] = {0};
    for (size_t i = 0; i < arguments->options.length; i++) {
        const cli_option *option = arguments->options.items[i];
        table[i] = (struct poptOption){.longName = option->name,
                                       .shortName = option->letter,
                                       .argInfo = option->flag ? POPT_ARG_NONE : POPT_ARG_STRING,
                                       .val = (int)i + 1};
    }
    poptContext parser =
        poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC | POPT_CONTEXT_ARG_OPTS);
    if (!parser)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
    const esf_status status = take_arguments(parser, arena, arguments);
    poptFreeContext(parser);
    return status;
}

bool cli_given(const cli_arguments *arguments, const char *name) {
    for (size_t i = 0; i < arguments->options.length; i++)
        if (strcmp(arguments->options.items[i]->name, name) == 0)
            return arguments->given[i];
    return false;
}
