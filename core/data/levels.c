#include "core/data/levels.h"

#include "core/base/error.h"
#include "core/base/letters.h"
#include "core/base/number_parse.h"
#include "core/base/numbers.h"

#include <string.h>

enum {
    ROWS_PREVIEWED = 4096
};

/* R, pandas and Polars each have their own letter case for these two. */
static const char *usual_spelling(const char *name) {
    return esf_compare_caseless(name, "true") == 0    ? "TRUE"
           : esf_compare_caseless(name, "false") == 0 ? "FALSE"
                                                      : name;
}

static int32_t find_spelling(const esf_levels *levels, const char *name) {
    for (size_t i = 0; i < levels->count; i++)
        if (strcmp(levels->names[i], name) == 0)
            return (int32_t)i;
    return ESF_NO_CLASS;
}

/* The only level that differs from the name in letter case alone. Where there are several, as
 * with the genotypes AA and aa, case has a meaning. */
static int32_t find_in_another_case(const esf_levels *levels, const char *name) {
    int32_t found = ESF_NO_CLASS;
    for (size_t i = 0; i < levels->count; i++) {
        if (esf_compare_caseless(levels->names[i], name) != 0)
            continue;
        if (found != ESF_NO_CLASS)
            return ESF_NO_CLASS;
        found = (int32_t)i;
    }
    return found;
}

/* pandas writes 3.0 for 3 once the column has a missing cell. */
static int32_t find_level(const esf_levels *levels, const char *name) {
    const int32_t spelt = find_spelling(levels, usual_spelling(name));
    double number, level;
    if (spelt != ESF_NO_CLASS)
        return spelt;
    if (!esf_parse_number(name, &number))
        return find_in_another_case(levels, name);
    for (size_t i = 0; i < levels->count; i++)
        if (esf_parse_number(levels->names[i], &level) && level == number)
            return (int32_t)i;
    return ESF_NO_CLASS;
}

static esf_status number_rows(const esf_categories *found, esf_arena *arena, esf_levels *levels) {
    int32_t *level_of_class = ESF_NEW(arena, int32_t, found->classes, 1);
    int32_t *of_row = ESF_NEW(arena, int32_t, found->rows, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t i = 0; i < found->classes; i++)
        level_of_class[i] = find_level(levels, found->names[i]);
    for (size_t row = 0; row < found->rows; row++) {
        const int32_t class_index = found->class_of_row[row];
        of_row[row] = class_index == ESF_NO_CLASS ? ESF_NO_CLASS : level_of_class[class_index];
        if (class_index != ESF_NO_CLASS && of_row[row] == ESF_NO_CLASS && levels->unseen++ == 0)
            levels->first_unseen_row = row;
    }
    levels->of_row = of_row;
    return ESF_OK;
}

static esf_status name_levels(const esf_categories *found, const esf_weights *weights, size_t most,
                              esf_arena *arena, esf_levels *levels) {
    bool *counts = ESF_NEW(arena, bool, found->classes, 1);
    levels->names = ESF_NEW(arena, const char *, most + 1, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t row = 0; row < found->rows; row++) {
        if (found->class_of_row[row] != ESF_NO_CLASS && (!weights || weights->of_row[row] > 0)) {
            counts[found->class_of_row[row]] = true;
            levels->present++;
        }
    }
    for (size_t i = 0; i < found->classes && levels->count <= most && !arena->failed; i++) {
        const char *name = usual_spelling(found->names[i]);
        if (counts[i] && find_spelling(levels, name) == ESF_NO_CLASS)
            levels->names[levels->count++] = esf_arena_copy_text(arena, name);
    }
    return levels->count > most ? esf_arena_status(arena) : number_rows(found, arena, levels);
}

esf_status esf_find_levels(const esf_table *table, size_t column, const esf_weights *weights,
                           size_t most, esf_arena *arena, esf_levels *levels) {
    /* A column of names shows what it is in its first rows. */
    esf_table head = *table;
    head.cells.rows = esf_min(table->cells.rows, ROWS_PREVIEWED);
    esf_categories found;
    ESF_TRY(esf_table_categories(&head, column, &found));
    *levels = (esf_levels){.count = found.classes};
    esf_categories_free(&found);
    if (levels->count > most && !(weights && weights->zeros > 0))
        return ESF_OK;
    levels->count = 0;
    ESF_TRY(esf_table_categories(table, column, &found));
    const esf_status status = name_levels(&found, weights, most, arena, levels);
    esf_categories_free(&found);
    return status;
}

esf_status esf_match_levels(const esf_table *table, size_t column, esf_arena *arena,
                            esf_levels *levels) {
    esf_categories found;
    ESF_TRY(esf_table_categories(table, column, &found));
    const esf_status status = number_rows(&found, arena, levels);
    esf_categories_free(&found);
    return status;
}
