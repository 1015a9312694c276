/* Users' text as a CSV cell. */
#ifndef ESF_BASE_TEXT_CELL_H
#define ESF_BASE_TEXT_CELL_H

#include "core/base/arena.h"

/* Quoted where CSV needs that, and behind an apostrophe where a spreadsheet would take it for a
 * formula. NULL if the arena has failed. */
char *esf_text_cell(esf_arena *arena, const char *text);

/* The same with no terminator, in room for esf_text_cell_bytes. Returns the end. */
char *esf_put_text_cell(char *cell, const char *text);

static inline size_t esf_text_cell_bytes(size_t length) {
    return 2 * length + sizeof "\"'\"";
}

#endif
