/* The first records of a file, as one separator splits them. Blank lines and comments are left out.
 */
#ifndef ESF_IO_TEXT_SAMPLE_H
#define ESF_IO_TEXT_SAMPLE_H

#include "core/io/text/layout.h"

typedef struct esf_sample_cell {
    esf_cell_kind kind; /* a number if either decimal mark makes it one */
    bool as_point, as_comma;
    bool has_point, has_comma, has_space;
    bool whole; /* digits alone */
    char first;
    size_t digits;
    double number;
} esf_sample_cell;

typedef struct esf_sample_row {
    esf_record record; /* without its fields */
    const esf_sample_cell *cells;
    const char *start;
    size_t line;
    size_t numbers, words, words_with_commas, digits;
    bool after_gap;      /* a blank line stands above it */
    const char *comment; /* the line just above it, if that is a comment */
} esf_sample_row;

typedef struct esf_text_sample {
    esf_arena arena;
    char separator;
    esf_sample_row *rows;
    size_t count;
    size_t usual_fields; /* the commonest number of fields */
    /* Over the rows that have that many; words only where they stand beside numbers. */
    size_t usual_rows, digits, words, words_with_commas;
} esf_text_sample;

/* The arena is the caller's to free even if this fails. */
esf_status esf_take_sample(const esf_head *head, char separator, esf_text_sample *sample);

static inline bool esf_row_fits(const esf_sample_row *row, size_t columns) {
    return row->record.filled <= columns && columns <= row->record.count;
}

#endif
