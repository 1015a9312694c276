#include "cli/frame/options.h"
#include "core/base/error.h"
#include "core/base/number_parse.h"
#include "core/base/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Decimal, so 010 is ten; 1e6 is fine too. */
static bool parse_count(const char *text, size_t *count) {
    double real;
    /* In much of the world 1.000 is a thousand, so a point needs an exponent. */
    if (!esf_parse_number(text, &real) || real < 0 || real >= 0x1p53 || real != trunc(real) ||
        (strchr(text, '.') && !strpbrk(text, "eE")))
        return false;
    *count = (size_t)real;
    return true;
}

static bool in_range(const cli_option *option, double number) {
    return (option->above_least ? number > option->least : number >= option->least) &&
           (option->most == 0 || number <= option->most);
}

static esf_status refuse(const cli_option *option, const char *wanted, const char *text) {
    return ESF_FAIL(ESF_ERROR_ARGUMENT, "--%s takes %s, not '%s'", option->name, wanted, text);
}

static esf_status refuse_number(const cli_option *option, const char *kind, const char *text,
                                esf_arena *arena) {
    const char *range =
        option->above_least ? cli_format(arena, " above %.15g", option->least)
        : isinf(option->least)
            ? ""
            : cli_format(arena, option->most != 0 ? " from %.15g" : " from %.15g up",
                         option->least);
    const char *limit = option->most == 0 ? "" : cli_format(arena, " up to %.15g", option->most);
    return refuse(option, cli_format(arena, "%s%s%s", kind, range, limit), text);
}

static bool read_count(const cli_option *option, const char *text, size_t *count) {
    return parse_count(text, count) && in_range(option, (double)*count);
}

static bool read_counts(const cli_option *option, char *text, const char *separators,
                        cli_counts *counts) {
    counts->length = 0;
    while (text && counts->length < CLI_MAX_COUNTS)
        if (!read_count(option, strsep(&text, separators), &counts->items[counts->length++]))
            return false;
    return !text;
}

static esf_status store_seed(const cli_option *option, const char *text) {
    errno = 0;
    *option->seed = strtoumax(text, NULL, 10);
    return text[strspn(text, "0123456789")] == '\0' && errno == 0
               ? ESF_OK
               : refuse(option, "a whole number from 0 up to 18446744073709551615", text);
}

const char *cli_join_choices(esf_arena *arena, const cli_option *option, const char *separator) {
    size_t count = 0;
    while (option->choices[count])
        count++;
    return cli_join(arena, option->choices, count, separator);
}

static esf_status store_choice(const cli_option *option, const char *text, esf_arena *arena) {
    for (int i = 0; option->choices[i]; i++)
        if (strcmp(option->choices[i], text) == 0) {
            memcpy(option->choice, &i, sizeof i);
            return ESF_OK;
        }
    return refuse(option, cli_format(arena, "one of %s", cli_join_choices(arena, option, ", ")),
                  text);
}

static esf_status store_character(const cli_option *option, const char *text) {
    static const char *const spellings[][2] = {
        {"tab", "\t"}, {"\\t", "\t"}, {"space", " "}, {"comma", ","}, {"semicolon", ";"}};
    for (size_t i = 0; i < ESF_COUNT_OF(spellings); i++)
        if (strcmp(text, spellings[i][0]) == 0)
            text = spellings[i][1];
    *option->character = text[0];
    return text[1] == '\0' ? ESF_OK : refuse(option, "one character, tab or space", text);
}

/* Splits at commas, but for those written as \, */
static esf_status store_names(const cli_option *option, char *text, esf_arena *arena) {
    char *end = text;
    cli_append(arena, option->names, text);
    for (; *text; text++) {
        if (*text == ',') {
            *end++ = '\0';
            cli_append(arena, option->names, end);
            continue;
        }
        text += text[0] == '\\' && text[1] == ',';
        *end++ = *text;
    }
    *end = '\0';
    return esf_arena_status(arena);
}

esf_status cli_store_value(const cli_option *option, const char *text, esf_arena *arena) {
    char *copy = esf_arena_copy_text(arena, text);
    ESF_TRY(esf_arena_status(arena));
    if (*text == '\0')
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--%s needs a value, but it is empty", option->name);
    if (option->count && !read_count(option, text, option->count))
        return refuse_number(option, "a whole number", text, arena);
    if (option->real && !(esf_parse_number(text, option->real) && in_range(option, *option->real)))
        return refuse_number(option, "a number", text, arena);
    if (option->counts && !read_counts(option, copy, ",", option->counts))
        return refuse_number(option, "a list such as 128,64 of whole numbers", text, arena);
    if (option->grid &&
        !(read_counts(option, copy, "xX", option->grid) && option->grid->length == 2))
        return refuse_number(option, "a size such as 20x20, of whole numbers", text, arena);
    if (option->seed)
        return store_seed(option, text);
    if (option->choice)
        return store_choice(option, text, arena);
    if (option->character)
        return store_character(option, text);
    if (option->names)
        return store_names(option, copy, arena);
    const char **place = option->text    ? option->text
                         : option->input ? option->input
                                         : option->output;
    if (place)
        *place = copy;
    return ESF_OK;
}
