/* The cells of a text table are doubles. A word is a negative NaN whose spare bits say where its
 * text lies: in which of the table's pools, and how far in. */
#ifndef ESF_DATA_WORDS_H
#define ESF_DATA_WORDS_H

#include "core/esfera/table.h"

#include <string.h>

#define ESF_WORD_MARK UINT64_C(0xfff8000000000000)
enum {
    ESF_WORD_OFFSET_BITS = 27,
    ESF_WORD_POOL_BITS = 24
};

static inline double esf_word_cell(size_t pool, size_t offset) {
    const uint64_t bits = ESF_WORD_MARK | pool << ESF_WORD_OFFSET_BITS | offset;
    double cell;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

static inline bool esf_cell_is_word(double cell) {
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return bits >= ESF_WORD_MARK;
}

/* NULL for a number or a missing cell. */
static inline const char *esf_word_of_cell(char *const *pools, double cell) {
    if (!esf_cell_is_word(cell))
        return NULL;
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    bits -= ESF_WORD_MARK;
    return pools[bits >> ESF_WORD_OFFSET_BITS] + (bits & ((1U << ESF_WORD_OFFSET_BITS) - 1));
}

#endif
