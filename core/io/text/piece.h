/* Turning a stretch of whole lines into cells. Pieces share nothing, so they run in parallel. */
#ifndef ESF_IO_TEXT_PIECE_H
#define ESF_IO_TEXT_PIECE_H

#include "core/base/error.h"
#include "core/io/text/layout.h"

typedef struct esf_text_piece {
    /* Given. */
    const esf_layout *layout;
    const char *source;
    const char *at, *end; /* `at` stops short at a fault, or at a record that runs past the end */
    size_t line;          /* of `at` */
    size_t pool_index;
    double *cells; /* room for esf_piece_most_rows */
    /* Found. */
    size_t rows;
    size_t passed_over; /* comments and spacers that have as many cells as a row */
    esf_buffer pool, line_marks, spelt_cells, counts;
    esf_splitter splitter;
    esf_status status;
    char message[ESF_MESSAGE_BYTES];
} esf_text_piece;

size_t esf_piece_most_rows(const esf_text_piece *piece, size_t lines);

/* A fault is kept in the piece: it is only real if the piece turns out to start between records. */
void esf_piece_read(esf_text_piece *piece);
void esf_piece_free(esf_text_piece *piece);

#endif
