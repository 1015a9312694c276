/* Naming a table's columns, and finding them by name. */
#include "core/base/error.h"
#include "core/base/letters.h"
#include "core/base/numbers.h"
#include "core/data/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SUFFIX_BYTES = sizeof "." + ESF_COUNT_TEXT_BYTES,
    NAMES_LISTED = 12
};

static int compare_names(const char *a, const char *b) {
    const int order = esf_compare_caseless(a, b);
    return order ? order : strcmp(a, b);
}

static int compare_columns(const void *a, const void *b, void *argument) {
    const char *const *names = argument;
    const size_t left = *(const size_t *)a, right = *(const size_t *)b;
    const int order = compare_names(names[left], names[right]);
    return order ? order : (left > right) - (left < right);
}

/* The first place in table->by_name whose name does not come before this one. */
static size_t first_place(const esf_table *table, const char *const *names, const char *name,
                          int (*compare)(const char *, const char *)) {
    size_t low = 0, high = table->cells.columns;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (compare(names[table->by_name[middle]], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool stands_at(const esf_table *table, const char *const *names, size_t place,
                      const char *name, int (*compare)(const char *, const char *)) {
    return place < table->cells.columns && compare(names[table->by_name[place]], name) == 0;
}

/* A repeated name takes the next suffix that no name in the file has. */
static esf_status rename_repeats(esf_table *table, const char *const *given) {
    size_t suffix = 0;
    for (size_t place = 1; place < table->cells.columns; place++) {
        const char *name = given[table->by_name[place]];
        if (strcmp(name, given[table->by_name[place - 1]]) != 0) {
            suffix = 0;
            continue;
        }
        char *unique = ESF_NEW(&table->arena, char, strlen(name) + SUFFIX_BYTES, 1);
        if (!unique)
            return ESF_ERROR_MEMORY;
        do
            sprintf(unique, "%s.%zu", name, ++suffix);
        while (stands_at(table, given, first_place(table, given, unique, compare_names), unique,
                         compare_names));
        table->names[table->by_name[place]] = unique;
    }
    return ESF_OK;
}

static void sort_by_name(esf_table *table) {
    qsort_r(table->by_name, table->cells.columns, sizeof(size_t), compare_columns, table->names);
}

esf_status esf_table_set_names(esf_table *table, const char *const *names) {
    const size_t columns = table->cells.columns;
    table->by_name = ESF_NEW(&table->arena, size_t, columns, 1);
    for (size_t j = 0; j < columns && !table->arena.failed; j++) {
        table->by_name[j] = j;
        if (names[j] && names[j][0])
            table->names[j] = esf_arena_copy_text(&table->arena, names[j]);
    }
    const char **given = esf_arena_copy(&table->arena, table->names, columns, sizeof *given);
    ESF_TRY(esf_arena_status(&table->arena));
    sort_by_name(table);
    ESF_TRY(rename_repeats(table, given));
    sort_by_name(table);
    return ESF_OK;
}

static bool find_named(const esf_table *table, const char *name, size_t *column) {
    size_t place = first_place(table, table->names, name, compare_names);
    if (!stands_at(table, table->names, place, name, compare_names)) {
        place = first_place(table, table->names, name, esf_compare_caseless);
        if (!stands_at(table, table->names, place, name, esf_compare_caseless) ||
            stands_at(table, table->names, place + 1, name, esf_compare_caseless))
            return false;
    }
    *column = table->by_name[place];
    return true;
}

static bool find_numbered(const esf_table *table, const char *name, size_t *column) {
    const size_t place = name[0] ? strtoul(name + 1, NULL, 10) - 1 : SIZE_MAX;
    if (place >= table->cells.columns || esf_compare_caseless(table->names[place], name) != 0)
        return false;
    *column = place;
    return true;
}

static bool find_channel(const esf_table *table, const char *name, size_t *column) {
    for (size_t j = 0; table->channel_names && *name && j < table->cells.columns; j++) {
        if (esf_compare_caseless(table->channel_names[j], name) == 0) {
            *column = j;
            return true;
        }
    }
    return false;
}

esf_status esf_table_find_column(const esf_table *table, const char *name, size_t *column) {
    ESF_REQUIRE(table, name, column);
    if (table->by_name ? find_named(table, name, column) : find_numbered(table, name, column))
        return ESF_OK;
    if (find_channel(table, name, column))
        return ESF_OK;
    const size_t columns = table->cells.columns;
    if (!table->by_name)
        return ESF_FAIL(
            ESF_ERROR_INPUT,
            "%s has no column '%.200s': it has no header, so its columns are x1 to x%zu",
            table->source, name, columns);
    esf_set_error("%s has no column '%.200s'; it has", table->source, name);
    for (size_t j = 0; j < esf_min(columns, NAMES_LISTED); j++)
        esf_set_error("%s%s %.40s", esf_last_error(), j ? "," : "", table->names[j]);
    if (columns > NAMES_LISTED)
        esf_set_error("%s and %zu more", esf_last_error(), columns - NAMES_LISTED);
    return ESF_ERROR_INPUT;
}

bool esf_is_id_name(const char *name) {
    const size_t length = strlen(name);
    if (length < 2 || esf_compare_caseless(name + length - 2, "id") != 0)
        return false;
    if (length == 2)
        return true;
    const char before = name[length - 3];
    return strchr("_-. ", before) || (name[length - 2] == 'I' && before >= 'a' && before <= 'z');
}
