#include "cli/frame/options.h"

#include "core/base/error.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>

enum {
    OPERAND = 1,
    FIRST_LONG = UCHAR_MAX + 1
};

const char *cli_flag(const esf_option *option, esf_arena *arena) {
    char *flag = esf_arena_copy_text(arena, esf_format(arena, "--%s", option->name));
    for (char *underscore; flag && (underscore = strchr(flag, '_'));)
        *underscore = '-';
    return flag ? flag : "--";
}

static const esf_option *option_of(const esf_options *options, int code) {
    if (code >= FIRST_LONG)
        return esf_options_at(options, (size_t)(code - FIRST_LONG));
    const esf_option *option;
    for (size_t i = 0; (option = esf_options_at(options, i)); i++)
        if (code != 0 && option->letter == code)
            break;
    return option;
}

static esf_status take_option(esf_options *options, int code, const char *word, esf_arena *arena) {
    const esf_option *option = option_of(options, code == ':' || code == '?' ? optopt : code);
    const bool is_long = word[1] == '-';
    /* An abbreviation would stop working once another option began the same way. */
    if (!option || (is_long && strcspn(word, "=") != strlen(cli_flag(option, arena))))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%s: unknown option", word);
    if (code == ':')
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%s: missing argument", word);
    if (code == '?')
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%s: option does not take an argument", word);
    if (option->kind == ESF_OPTION_FLAG)
        return esf_options_set_text(options, option->name, "true");
    const bool after_equals = !is_long && optarg == word + 2 && *optarg == '='; /* -k=5 */
    return esf_options_set_text(options, option->name, optarg + after_equals);
}

esf_status cli_parse_arguments(int argc, const char **argv, esf_arena *arena, esf_options *options,
                               esf_texts *operands) {
    size_t count = 0;
    while (esf_options_at(options, count))
        count++;
    struct option *words = ESF_NEW(arena, struct option, count + 1, 1);
    /* The dash has operands returned in their place, whatever POSIXLY_CORRECT says, and the colon
     * leaves the messages to us. */
    const char *letters = "-:";
    for (size_t i = 0; words && i < count; i++) {
        const esf_option *option = esf_options_at(options, i);
        const bool has_value = option->kind != ESF_OPTION_FLAG;
        words[i] =
            (struct option){cli_flag(option, arena) + 2,
                            has_value ? required_argument : no_argument, NULL, FIRST_LONG + (int)i};
        if (option->letter)
            letters = esf_format(arena, "%s%c%s", letters, option->letter, has_value ? ":" : "");
    }
    ESF_TRY(esf_arena_status(arena));
    optind = 0; /* starts getopt afresh */
    for (int at = 1, code;
         (code = getopt_long(argc, (char *const *)argv, letters, words, NULL)) >= 0; at = optind) {
        if (code == OPERAND)
            esf_append(arena, operands, optarg);
        else
            ESF_TRY(take_option(options, code, argv[at], arena));
    }
    for (; optind < argc; optind++)
        esf_append(arena, operands, argv[optind]);
    return esf_arena_status(arena);
}
