/* What the text of one cell means. */
#ifndef ESF_IO_TEXT_SPELLING_H
#define ESF_IO_TEXT_SPELLING_H

#include "core/esfera/table.h"
#include "core/io/text/record.h"

typedef struct esf_spelling {
    char decimal;
    char other_decimal; /* also accepted, if not 0 */
    char group_mark;    /* may stand between thousands, if not 0 */
    bool x_is_missing;  /* as in SOM_PAK's files */
    size_t missing_count, missing_number_count;
    const char *const *missing;              /* the spellings that were declared */
    double missing_numbers[ESF_MAX_MISSING]; /* the values of those that are numbers */
} esf_spelling;

typedef enum esf_cell_kind {
    ESF_MISSING = 0,
    ESF_NUMBER,
    ESF_WORD
} esf_cell_kind;

/* The options must come from esf_read_options_copy. */
esf_spelling esf_spelling_with(char decimal, const esf_read_options *options);

static inline bool esf_is_missing_number(const esf_spelling *spelling, double number) {
    for (size_t i = 0; i < spelling->missing_number_count; i++)
        if (number == spelling->missing_numbers[i])
            return true;
    return false;
}

/* Whether the options, or the format, name this very text as a missing cell. */
bool esf_is_declared_missing(const esf_spelling *spelling, esf_field cell);

/* *number is NaN unless the cell is a number. */
esf_cell_kind esf_read_cell(const esf_spelling *spelling, esf_field cell, double *number);

/* Whether the field is, in any letter case, one of the lower-case words. The list ends with NULL.
 */
bool esf_field_is_among(esf_field field, const char *const *words);

/* Whether the field is digits alone, and few enough for a count. */
bool esf_field_to_count(esf_field field, size_t *count);

/* Fails unless the field is UTF-8 without zero bytes. */
esf_status esf_check_text(esf_field field, const char *source, size_t line, size_t column);

#endif
