#include "core/options/value.h"

#include "core/base/error.h"
#include "core/base/number_parse.h"
#include "core/base/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    RANGE_BYTES = 512
};

static const char NO_COUNTS[] = "none";

esf_value esf_value_initial(const esf_option *option) {
    const size_t length = option->kind == ESF_OPTION_SIZE     ? 2
                          : option->kind == ESF_OPTION_COUNTS ? option->initial != 0
                                                              : !esf_option_is_list(option);
    return (esf_value){length, .numbers = {option->initial, option->initial},
                       .seed = option->kind == ESF_OPTION_SEED ? (uint64_t)option->initial : 0};
}

static size_t count_choices(const esf_option *option) {
    size_t count = 0;
    while (option->choices[count])
        count++;
    return count;
}

static bool in_range(const esf_option *option, double number) {
    return isfinite(number) &&
           (option->above_least ? number > option->least : number >= option->least) &&
           (option->most == 0 ||
            (option->below_most ? number < option->most : number <= option->most));
}

bool esf_value_in_range(const esf_option *option, const esf_value *value) {
    switch (option->kind) {
    case ESF_OPTION_CHOICE:
        return value->numbers[0] < (double)count_choices(option);
    case ESF_OPTION_COUNT:
    case ESF_OPTION_REAL:
    case ESF_OPTION_COUNTS:
    case ESF_OPTION_SIZE:
        for (size_t i = 0; i < value->length; i++)
            if (!in_range(option, value->numbers[i]))
                return false;
        return true;
    default:
        return true;
    }
}

static void append(char text[RANGE_BYTES], const char *before, const char *word) {
    const size_t length = strlen(text);
    snprintf(text + length, RANGE_BYTES - length, "%s%s", before, word);
}

const char *esf_option_kind_name(esf_option_kind kind) {
    switch (kind) {
    case ESF_OPTION_FLAG:
        return "flag";
    case ESF_OPTION_COUNT:
    case ESF_OPTION_SEED:
        return "count";
    case ESF_OPTION_REAL:
        return "real";
    case ESF_OPTION_COUNTS:
        return "counts";
    case ESF_OPTION_SIZE:
        return "size";
    case ESF_OPTION_TEXTS:
    case ESF_OPTION_NAMES:
        return "list";
    default:
        return "text";
    }
}

const char *esf_option_range(const esf_option *option) {
    static const char *const KINDS[] = {
        [ESF_OPTION_FLAG] = "true or false",
        [ESF_OPTION_COUNT] = "a whole number",
        [ESF_OPTION_SEED] = "a whole number from 0 up to 18446744073709551615",
        [ESF_OPTION_REAL] = "a number",
        [ESF_OPTION_CHOICE] = "one of",
        [ESF_OPTION_CHARACTER] = "one character, tab or space",
        [ESF_OPTION_TEXT] = "text",
        [ESF_OPTION_COUNTS] = "a list such as 128,64 of whole numbers",
        [ESF_OPTION_SIZE] = "a size such as 20x20, of whole numbers",
        [ESF_OPTION_TEXTS] = "texts",
        [ESF_OPTION_NAMES] = "names"};
    static _Thread_local char text[RANGE_BYTES];
    char room[ESF_NUMBER_TEXT_BYTES + 1];
    text[0] = '\0';
    if (!option)
        return text;
    append(text, option->or_auto ? "auto, or " : "", KINDS[option->kind]);
    for (size_t i = 0; option->choices && option->choices[i]; i++)
        append(text, i > 0 ? ", " : " ", option->choices[i]);
    if (option->kind != ESF_OPTION_COUNT && option->least == 0 && option->most == 0 &&
        !option->above_least)
        return text;
    append(text, option->above_least ? " above " : " from ",
           esf_option_number_text(option->least, room));
    if (option->most != 0)
        append(text, option->below_most ? " to under " : " up to ",
               esf_option_number_text(option->most, room));
    else if (!option->above_least)
        append(text, " ", "up");
    return text;
}

esf_status esf_value_refuse(const esf_option *option, const char *text) {
    return ESF_FAIL(ESF_ERROR_ARGUMENT, "`%s` takes %s, not '%s'", option->name,
                    esf_option_range(option), text);
}

/* Decimal, so 010 is ten; 1e6 is fine too. Returns the end, or NULL. */
static const char *scan_count(const char *text, double *count) {
    const char *end = esf_scan_number(text, text + strlen(text), '.', count);
    if (!end || !(*count >= 0 && *count < 0x1p53) || *count != trunc(*count))
        return NULL;
    /* In much of the world 1.000 is a thousand, so a point needs an exponent. */
    const size_t length = (size_t)(end - text);
    return strcspn(text, ".") < length && strcspn(text, "eE") >= length ? NULL : end;
}

static bool parse_counts(const char *text, const char *separators, esf_value *value) {
    for (value->length = 0; value->length < ESF_MAX_OPTION_COUNTS; text++) {
        text = scan_count(text, &value->numbers[value->length++]);
        if (!text || !strchr(separators, *text))
            return false;
        if (*text == '\0')
            return true;
    }
    return false;
}

static bool parse_word(const char *text, const char *const *words, double *index) {
    for (size_t i = 0; words[i]; i++)
        if (strcmp(words[i], text) == 0) {
            *index = (double)i;
            return true;
        }
    return false;
}

static bool parse_character(const char *text, double *code) {
    static const char *const spellings[][2] = {
        {"tab", "\t"}, {"\\t", "\t"}, {"space", " "}, {"comma", ","}, {"semicolon", ";"}};
    for (size_t i = 0; i < ESF_COUNT_OF(spellings); i++)
        if (strcmp(text, spellings[i][0]) == 0)
            text = spellings[i][1];
    *code = text[0];
    return strlen(text) == 1;
}

static bool parse(const esf_option *option, const char *text, esf_value *value) {
    switch (option->kind) {
    case ESF_OPTION_FLAG:
        return parse_word(text, (const char *[]){"false", "true", NULL}, value->numbers) ||
               parse_word(text, (const char *[]){"0", "1", NULL}, value->numbers);
    case ESF_OPTION_COUNT:
        value->numbers[0] = (double)ESF_AUTO_COUNT;
        return (option->or_auto && strcmp(text, "auto") == 0) || parse_counts(text, "", value);
    case ESF_OPTION_SEED:
        errno = 0;
        value->seed = strtoumax(text, NULL, 10);
        value->numbers[0] = (double)value->seed;
        return text[strspn(text, "0123456789")] == '\0' && errno == 0;
    case ESF_OPTION_REAL:
        return esf_parse_number(text, value->numbers);
    case ESF_OPTION_CHOICE:
        return parse_word(text, option->choices, value->numbers);
    case ESF_OPTION_CHARACTER:
        return parse_character(text, value->numbers);
    case ESF_OPTION_COUNTS:
        value->length = 0;
        return strcmp(text, "0") == 0 || strcmp(text, NO_COUNTS) == 0 ||
               parse_counts(text, ",", value);
    case ESF_OPTION_SIZE:
        return parse_counts(text, "xX", value) && value->length == 2;
    default:
        return true;
    }
}

esf_status esf_value_parse(const esf_option *option, const char *text, esf_value *value) {
    *value = (esf_value){.length = 1, .text = text};
    return parse(option, text, value) && esf_value_in_range(option, value)
               ? ESF_OK
               : esf_value_refuse(option, text);
}

const char *esf_option_number_text(double number, char room[ESF_NUMBER_TEXT_BYTES + 1]) {
    if (!isfinite(number) || (number == trunc(number) && fabs(number) <= 0x1p64))
        snprintf(room, ESF_NUMBER_TEXT_BYTES, "%.0f", number);
    else
        *esf_double_text(room, number) = '\0';
    return room;
}

const char *esf_value_text(const esf_option *option, const esf_value *value,
                           char room[ESF_VALUE_TEXT_BYTES]) {
    if (option->kind == ESF_OPTION_TEXT)
        return value->text;
    if (option->kind == ESF_OPTION_FLAG)
        return value->numbers[0] != 0 ? "true" : "false";
    if (option->kind == ESF_OPTION_CHOICE && esf_value_in_range(option, value))
        return option->choices[(size_t)value->numbers[0]];
    if (option->or_auto && value->numbers[0] == (double)ESF_AUTO_COUNT)
        return "auto";
    if (option->kind == ESF_OPTION_SEED)
        snprintf(room, ESF_VALUE_TEXT_BYTES, "%" PRIu64, value->seed);
    else if (option->kind == ESF_OPTION_CHARACTER)
        snprintf(room, ESF_VALUE_TEXT_BYTES, "%c", (char)value->numbers[0]);
    else
        for (size_t i = 0, length = 0; i < value->length; i++) {
            if (i > 0)
                room[length++] = option->kind == ESF_OPTION_SIZE ? 'x' : ',';
            length += strlen(esf_option_number_text(value->numbers[i], room + length));
        }
    return value->length > 0 ? room : NO_COUNTS;
}

esf_value esf_value_load(const esf_option *option, const void *fields) {
    const void *field = (const char *)fields + option->offset;
    const size_t *counts = field;
    const size_t *second = (const void *)((const char *)fields + option->second_offset);
    esf_value value = {.length = 1};
    switch (option->kind) {
    case ESF_OPTION_FLAG:
        return (esf_value){1, .numbers = {*(const bool *)field}};
    case ESF_OPTION_COUNT:
        return (esf_value){1, .numbers = {(double)*counts}};
    case ESF_OPTION_SEED:
        return (esf_value){1, .seed = *(const uint64_t *)field};
    case ESF_OPTION_REAL:
        return (esf_value){1, .numbers = {*(const double *)field}};
    case ESF_OPTION_CHOICE:
        return (esf_value){1, .numbers = {*(const unsigned *)field}};
    case ESF_OPTION_CHARACTER:
        return (esf_value){1, .numbers = {*(const char *)field}};
    case ESF_OPTION_TEXT:
        return (esf_value){1, .text = *(const char *const *)field};
    case ESF_OPTION_COUNTS:
        for (value.length = 0; value.length < ESF_MAX_OPTION_COUNTS && counts[value.length];
             value.length++)
            value.numbers[value.length] = (double)counts[value.length];
        return value;
    case ESF_OPTION_SIZE:
        return (esf_value){2, .numbers = {(double)*counts, (double)*second}};
    default:
        return (esf_value){*second, .texts = *(const char **const *)field};
    }
}

void esf_value_store(const esf_option *option, const esf_value *value, void *fields) {
    void *field = (char *)fields + option->offset;
    size_t *counts = field;
    size_t *second = (void *)((char *)fields + option->second_offset);
    switch (option->kind) {
    case ESF_OPTION_FLAG:
        *(bool *)field = value->numbers[0] != 0;
        break;
    case ESF_OPTION_COUNT:
        *counts = (size_t)value->numbers[0];
        break;
    case ESF_OPTION_SEED:
        *(uint64_t *)field = value->seed;
        break;
    case ESF_OPTION_REAL:
        *(double *)field = value->numbers[0];
        break;
    case ESF_OPTION_CHOICE:
        *(unsigned *)field = (unsigned)value->numbers[0];
        break;
    case ESF_OPTION_CHARACTER:
        *(char *)field = (char)value->numbers[0];
        break;
    case ESF_OPTION_TEXT:
        *(const char **)field = value->text;
        break;
    case ESF_OPTION_COUNTS:
        for (size_t i = 0; i < ESF_MAX_OPTION_COUNTS; i++)
            counts[i] = i < value->length ? (size_t)value->numbers[i] : 0;
        break;
    case ESF_OPTION_SIZE:
        *counts = (size_t)value->numbers[0];
        *second = (size_t)value->numbers[1];
        break;
    default:
        *(const char ***)field = value->texts;
        *second = value->length;
    }
}
