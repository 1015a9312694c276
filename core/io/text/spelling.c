#include "core/io/text/spelling.h"

#include "core/base/error.h"
#include "core/base/letters.h"
#include "core/base/number_parse.h"
#include "core/base/numbers.h"

#include <jansson.h>
#include <math.h>

#define TYPOGRAPHIC_MINUS "\u2212"

enum {
    LONGEST_TIDIED_NUMBER = 64,
    GROUP_DIGITS = 3,
    LONGEST_COUNT = 18
};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool parse_whole(const char *text, size_t length, char decimal, double *number) {
    return esf_scan_number(text, text + length, decimal, number) == text + length;
}

esf_spelling esf_spelling_with(char decimal, const char *missing) {
    esf_spelling spelling = {.decimal = decimal, .grouped = true, .missing = missing};
    if (!missing || !parse_whole(missing, strlen(missing), decimal, &spelling.missing_number))
        spelling.missing_number = NAN;
    return spelling;
}

bool esf_field_is_among(esf_field field, const char *const *words) {
    for (; *words; words++) {
        size_t i = 0;
        while (i < field.length && (*words)[i] && esf_lower_case(field.text[i]) == (*words)[i])
            i++;
        if (i == field.length && !(*words)[i])
            return true;
    }
    return false;
}

bool esf_field_to_count(esf_field field, size_t *count) {
    *count = 0;
    for (size_t i = 0; i < field.length; i++) {
        if (i == LONGEST_COUNT || !is_digit(field.text[i]))
            return false;
        *count = *count * 10 + (size_t)(field.text[i] - '0');
    }
    return field.length > 0;
}

static bool skip_prefix(const char **at, const char *end, const char *prefix) {
    const size_t length = strlen(prefix);
    if ((size_t)(end - *at) < length || memcmp(*at, prefix, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool skip_group_mark(const esf_spelling *spelling, const char **at, const char *end) {
    return (spelling->grouped && skip_prefix(at, end, spelling->decimal == '.' ? "," : ".")) ||
           skip_prefix(at, end, "\u00a0") || skip_prefix(at, end, "\u202f") ||
           skip_prefix(at, end, "'") || skip_prefix(at, end, "\u2019");
}

static size_t copy_digits(const char **at, const char *end, char **to) {
    size_t count = 0;
    for (; *at < end && is_digit(**at); count++)
        *(*to)++ = *(*at)++;
    return count;
}

/* Numbers as spreadsheets show them: a typographic minus, or thousands set apart. */
static bool parse_formatted(const esf_spelling *spelling, esf_field cell, double *number) {
    if (cell.length > LONGEST_TIDIED_NUMBER)
        return false;
    char tidy[LONGEST_TIDIED_NUMBER], *to = tidy;
    const char *at = cell.text, *end = at + cell.length;
    if (skip_prefix(&at, end, "-") || skip_prefix(&at, end, TYPOGRAPHIC_MINUS))
        *to++ = '-';
    const bool leading_zero = at < end && *at == '0';
    const size_t leading = copy_digits(&at, end, &to);
    if (to == tidy)
        return false;
    while (leading > 0 && leading <= GROUP_DIGITS && skip_group_mark(spelling, &at, end))
        if (leading_zero || copy_digits(&at, end, &to) != GROUP_DIGITS)
            return false;
    memcpy(to, at, (size_t)(end - at));
    return parse_whole(tidy, (size_t)((to - tidy) + (end - at)), spelling->decimal, number);
}

static bool parse_number(const esf_spelling *spelling, esf_field cell, double *number) {
    const char first = (char)(cell.text[0] | ('a' - 'A'));
    if (first >= 'a' && first <= 'z' && first != 'i' && first != 'n') /* inf, nan */
        return false;
    return parse_whole(cell.text, cell.length, spelling->decimal, number) ||
           (spelling->other_decimal &&
            parse_whole(cell.text, cell.length, spelling->other_decimal, number)) ||
           parse_formatted(spelling, cell, number);
}

static bool spells_missing(const esf_spelling *spelling, esf_field cell) {
    static const char *const usual[] = {"", "na", "n/a", "#n/a", "<na>", "null", NULL};
    return (cell.length < sizeof "null" && esf_field_is_among(cell, usual)) ||
           (spelling->missing && strlen(spelling->missing) == cell.length &&
            memcmp(spelling->missing, cell.text, cell.length) == 0);
}

esf_cell_kind esf_read_cell(const esf_spelling *spelling, esf_field cell, double *number) {
    esf_cell_kind kind = ESF_MISSING;
    if (!spells_missing(spelling, cell)) {
        if (!parse_number(spelling, cell, number))
            kind = ESF_WORD;
        else if (!isnan(*number) && *number != spelling->missing_number)
            return ESF_NUMBER;
    }
    *number = NAN;
    return kind;
}

esf_status esf_check_text(esf_field field, const char *source, size_t line, size_t column) {
    bool ascii = true;
    for (size_t i = 0; i < field.length; i++)
        ascii &= (signed char)field.text[i] > 0;
    if (ascii)
        return ESF_OK;
    if (memchr(field.text, 0, field.length))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu, column %zu: text cannot hold a zero byte; if the file is "
                        "UTF-16, say so with --encoding",
                        source, line, column + 1);
    /* Names and labels end up in JSON, so jansson is the judge of UTF-8. */
    json_t *checked = json_stringn(field.text, field.length);
    if (!checked)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu, column %zu: the text is not UTF-8; name its encoding, as in "
                        "--encoding windows-1252",
                        source, line, column + 1);
    json_decref(checked);
    return ESF_OK;
}
