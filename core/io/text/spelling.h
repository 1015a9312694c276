/* What the text of one cell means. */
#ifndef ESF_IO_TEXT_SPELLING_H
#define ESF_IO_TEXT_SPELLING_H

#include "core/io/text/record.h"

typedef struct esf_spelling {
    char decimal;
    char other_decimal;    /* also accepted, if not 0 */
    char group_mark;       /* may stand between thousands, if not 0 */
    const char *missing;   /* one more spelling of a missing cell, or NULL */
    double missing_number; /* its value; NaN unless it is a number */
} esf_spelling;

typedef enum esf_cell_kind {
    ESF_MISSING = 0,
    ESF_NUMBER,
    ESF_WORD
} esf_cell_kind;

esf_spelling esf_spelling_with(char decimal, const char *missing);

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
