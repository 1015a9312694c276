/* Reading a column as a target: classes, numbers, or a row id given by mistake. */
#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/letters.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/data/table.h"
#include "core/esfera/supervised.h"

#include <math.h>
#include <string.h>

enum {
    FEW_INTEGERS = 30,
    SHORTEST_COUNTER = 5,
    MOST_PATTERNS = 10 /* a table this short may well give each row a class of its own */
};

typedef struct {
    esf_target target; /* first, so that its address is the owner's */
    esf_categories categories;
    esf_arena arena;
} owned_target;

typedef struct {
    size_t known;
    size_t distinct; /* counted up to one past FEW_INTEGERS */
    bool integers;
    double low, high;
} number_survey;

static number_survey survey_numbers(const double *values, size_t rows) {
    number_survey survey = {.integers = true, .low = INFINITY, .high = -INFINITY};
    double seen[FEW_INTEGERS + 1];
    for (const double *value = values; value < values + rows; value++) {
        if (isnan(*value))
            continue;
        survey.known++;
        survey.integers &= *value == floor(*value);
        survey.low = fmin(survey.low, *value);
        survey.high = fmax(survey.high, *value);
        bool fresh = survey.distinct <= FEW_INTEGERS;
        for (size_t i = 0; fresh && i < survey.distinct; i++)
            fresh = seen[i] != *value;
        if (fresh)
            seen[survey.distinct++] = *value;
    }
    return survey;
}

static esf_status find_repeat(const double *values, size_t rows, bool *repeats) {
    esf_arena arena = {0};
    double *sorted = ESF_NEW(&arena, double, rows, 1);
    ESF_TRY(esf_arena_status(&arena));
    size_t known = 0;
    for (size_t row = 0; row < rows; row++)
        if (!isnan(values[row]))
            sorted[known++] = values[row];
    esf_sort_numbers(sorted, known);
    *repeats = false;
    for (size_t i = 1; i < known; i++)
        *repeats |= sorted[i] == sorted[i - 1];
    esf_arena_free(&arena);
    return ESF_OK;
}

static bool may_identify_rows(const number_survey *survey, const char *name) {
    return survey->integers && survey->known >= SHORTEST_COUNTER &&
           (survey->high - survey->low == (double)(survey->known - 1) || esf_is_id_name(name));
}

static bool numbers_are_classes(const number_survey *survey) {
    return survey->distinct <= 2 || (survey->integers && survey->distinct <= FEW_INTEGERS &&
                                     survey->distinct * 2 <= survey->known);
}

/* Integers that are classes however many there are. IDX label files hold bytes. */
static bool is_marked_as_classes(const esf_table *table, const char *name) {
    return table->cells.type == ESF_CELL_U8 || esf_compare_caseless(name, "label") == 0 ||
           esf_compare_caseless(name, "class") == 0;
}

/* An alphabet with one pattern a letter is no list of names. */
static bool texts_identify_rows(const esf_categories *categories, const char *name) {
    size_t known = 0, longest = 0;
    for (size_t row = 0; row < categories->rows; row++)
        known += categories->class_of_row[row] != ESF_NO_CLASS;
    for (size_t i = 0; i < categories->classes; i++)
        longest = esf_max(longest, strlen(categories->names[i]));
    const bool mostly_distinct = known > 1 && categories->classes * 4 > known * 3;
    return mostly_distinct && (esf_is_id_name(name) || (known > MOST_PATTERNS && longest > 1));
}

static esf_status refuse_row_id(const esf_target *target, size_t distinct) {
    return ESF_FAIL(ESF_ERROR_INPUT,
                    "the target '%s' looks like a row id, with %zu different values in %zu rows; "
                    "choose another column, or give `task` if it really is the target",
                    target->name, distinct, target->rows);
}

static esf_status read_classes(const esf_table *table, size_t column, owned_target *owner) {
    ESF_TRY(esf_table_categories(table, column, &owner->categories));
    owner->target.values = NULL;
    owner->target.class_of_row = owner->categories.class_of_row;
    owner->target.classes = owner->categories.classes;
    owner->target.class_names = (const char *const *)owner->categories.names;
    return ESF_OK;
}

static esf_status read_text(const esf_table *table, size_t column, esf_goal goal,
                            owned_target *owner) {
    if (goal == ESF_GOAL_REGRESS)
        return ESF_FAIL(ESF_ERROR_INPUT, "the target '%s' holds text; a regression needs numbers",
                        owner->target.name);
    ESF_TRY(read_classes(table, column, owner));
    if (goal == ESF_GOAL_AUTO && texts_identify_rows(&owner->categories, owner->target.name))
        return refuse_row_id(&owner->target, owner->categories.classes);
    return ESF_OK;
}

static esf_status read_target(const esf_table *table, size_t column, esf_goal goal,
                              owned_target *owner) {
    esf_target *target = &owner->target;
    target->rows = esf_table_rows(table);
    target->name = esf_arena_copy_text(&owner->arena, esf_table_column_name(table, column));
    double *values = ESF_NEW(&owner->arena, double, target->rows, 1);
    ESF_TRY(esf_arena_status(&owner->arena));
    if (esf_table_column_is_text(table, column))
        return read_text(table, column, goal, owner);
    if (goal == ESF_GOAL_CLASSIFY)
        return read_classes(table, column, owner);
    const esf_status status = esf_table_numbers(table, column, 0, target->rows, values);
    if (status != ESF_OK && goal == ESF_GOAL_AUTO && esf_table_column_has_words(table, column))
        return ESF_FAIL(status, "%s. If it is a class, give `task=classify`", esf_last_error());
    ESF_TRY(status);
    target->values = values;
    if (goal == ESF_GOAL_REGRESS)
        return ESF_OK;
    const number_survey survey = survey_numbers(values, target->rows);
    bool repeats = true;
    if (may_identify_rows(&survey, target->name))
        ESF_TRY(find_repeat(values, target->rows, &repeats));
    if (!repeats)
        return refuse_row_id(target, survey.known);
    const bool classes = numbers_are_classes(&survey) ||
                         (survey.integers && is_marked_as_classes(table, target->name));
    return classes ? read_classes(table, column, owner) : ESF_OK;
}

esf_status esf_target_from_table(const esf_table *table, size_t column, esf_goal goal,
                                 esf_target **target) {
    ESF_REQUIRE(table, target);
    *target = NULL;
    if (column >= esf_table_columns(table))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the table has no column %zu", column);
    esf_arena arena = {0};
    owned_target *owner = ESF_NEW(&arena, owned_target, 1, 1);
    ESF_TRY(esf_arena_status(&arena));
    owner->arena = arena;
    const esf_status status = read_target(table, column, goal, owner);
    if (status == ESF_OK)
        *target = &owner->target;
    else
        esf_target_free(&owner->target);
    return status;
}

void esf_target_free(esf_target *target) {
    if (!target)
        return;
    owned_target *owner = (owned_target *)target;
    esf_categories_free(&owner->categories);
    esf_arena_free(&owner->arena);
}
