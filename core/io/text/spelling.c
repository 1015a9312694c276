#include "core/io/text/spelling.h"

#include "core/base/error.h"
#include "core/base/formatted_number.h"
#include "core/base/letters.h"
#include "core/base/utf8.h"

#include <math.h>

enum {
    LONGEST_COUNT = 18
};

esf_spelling esf_spelling_with(char decimal, const esf_read_options *options) {
    esf_spelling spelling = {.decimal = decimal,
                             .group_mark = decimal == '.' ? ',' : '.',
                             .missing = options->more_missing,
                             .missing_count = options->more_missing_count};
    for (size_t i = 0; i < spelling.missing_count; i++) {
        const char *text = spelling.missing[i];
        double *number = &spelling.missing_numbers[spelling.missing_number_count];
        spelling.missing_number_count +=
            esf_parse_formatted(text, strlen(text), decimal, 0, number) ||
            esf_parse_formatted(text, strlen(text), '.', 0, number);
    }
    return spelling;
}

bool esf_is_declared_missing(const esf_spelling *spelling, esf_field cell) {
    for (size_t i = 0; i < spelling->missing_count; i++)
        if (strlen(spelling->missing[i]) == cell.length &&
            memcmp(spelling->missing[i], cell.text, cell.length) == 0)
            return true;
    return spelling->x_is_missing && cell.length == 1 && cell.text[0] == 'x';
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
        if (i == LONGEST_COUNT || field.text[i] < '0' || field.text[i] > '9')
            return false;
        *count = *count * 10 + (size_t)(field.text[i] - '0');
    }
    return field.length > 0;
}

static bool parse_not_finite(esf_field cell, double *number) {
    static const char *const infinities[] = {"inf", "infinity", NULL};
    static const char *const nans[] = {"nan", "nan(ind)", "nan(snan)",
                                       NULL}; /* as Windows has them */
    const size_t sign = cell.text[0] == '-' || cell.text[0] == '+';
    const esf_field name = {cell.text + sign, cell.length - sign};
    *number =
        esf_field_is_among(name, infinities) ? cell.text[0] == '-' ? -INFINITY : INFINITY : NAN;
    return isinf(*number) || esf_field_is_among(name, nans);
}

static bool parse_number(const esf_spelling *spelling, esf_field cell, double *number) {
    const int first = esf_lower_case(cell.text[0]);
    if (first >= 'a' && first <= 'z')
        return (first == 'i' || first == 'n') && parse_not_finite(cell, number);
    return esf_parse_formatted(cell.text, cell.length, spelling->decimal, spelling->group_mark,
                               number) ||
           (spelling->other_decimal &&
            esf_parse_formatted(cell.text, cell.length, spelling->other_decimal, 0, number)) ||
           parse_not_finite(cell, number);
}

static bool spells_missing(const esf_spelling *spelling, esf_field cell) {
    static const char *const usual[] = {"", "na", "n/a", "#n/a", "<na>", "null", NULL};
    return (cell.length < sizeof "null" && esf_field_is_among(cell, usual)) ||
           esf_is_declared_missing(spelling, cell);
}

esf_cell_kind esf_read_cell(const esf_spelling *spelling, esf_field cell, double *number) {
    esf_cell_kind kind = ESF_MISSING;
    if (!spells_missing(spelling, cell)) {
        if (!parse_number(spelling, cell, number))
            kind = ESF_WORD;
        else if (!isnan(*number) && !esf_is_missing_number(spelling, *number))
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
                        "UTF-16, say so with `encoding`",
                        source, line, column + 1);
    if (!esf_is_utf8(field.text, field.length))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s, line %zu, column %zu: the text is not UTF-8; name its encoding, as in "
                        "`encoding=windows-1252`",
                        source, line, column + 1);
    return ESF_OK;
}
