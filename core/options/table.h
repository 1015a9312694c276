/* Walking a table of options, through the tables that are parts of it. */
#ifndef ESF_OPTIONS_TABLE_H
#define ESF_OPTIONS_TABLE_H

#include "core/options/value.h"

enum {
    ESF_DEEPEST_PART = 4
};

/* for (esf_walk walk = esf_walk_start(table); esf_walk_next(&walk);) ... */
typedef struct esf_walk {
    const esf_option *option;
    size_t offset; /* of the struct that the option's own offsets count from */

    const esf_option *table;
    size_t depth;
    const esf_option *next[ESF_DEEPEST_PART + 1];
} esf_walk;

static inline esf_walk esf_walk_start(const esf_option *table) {
    return (esf_walk){.table = table, .next = {table}};
}

bool esf_walk_next(esf_walk *walk);

/* The present option's value in the struct of the whole table. */
static inline esf_value esf_walk_value(const esf_walk *walk, const void *fields) {
    return esf_value_load(walk->option, (const char *)fields + walk->offset);
}

/* Whether the fields hold the choice that the present option needs, if any. */
bool esf_walk_applies(const esf_walk *walk, const void *fields);

#endif
