/* A column of categories, with each row's level as a number. */
#ifndef ESF_DATA_LEVELS_H
#define ESF_DATA_LEVELS_H

#include "core/data/weights.h"

typedef struct esf_levels {
    size_t count;
    const char **names;
    const int32_t *of_row; /* an index into names; negative if the cell is missing or unseen */
    size_t present;        /* rows that count, and have a level */
    size_t unseen, first_unseen_row;
} esf_levels;

/* The levels of the rows that have weight. If there are more than `most`, only `count` is set, to a
 * number above that. */
esf_status esf_find_levels(const esf_table *table, size_t column, const esf_weights *weights,
                           size_t most, esf_arena *arena, esf_levels *levels);

/* Fills in the rest, given `count` and `names`. */
esf_status esf_match_levels(const esf_table *table, size_t column, esf_arena *arena,
                            esf_levels *levels);

#endif
