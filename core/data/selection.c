#include "core/data/selection.h"

#include "core/base/error.h"
#include "core/base/letters.h"
#include "core/base/numbers.h"

#include <math.h>
#include <string.h>

typedef enum {
    USED = 0,
    IGNORED,
    WEIGHTS,
    NOT_CHOSEN,
    TEXT,
    LABEL,
    MARKED_UNUSED,
    ROW_NAMES,
    EMPTY,
    /* Doubts, in the order in which they are dropped if no column is free of them. */
    MOSTLY_MISSING,
    ROW_ID,
    COUNTS_ROWS,
    CONSTANT
} verdict;

static const char *const reasons[] = {
    [IGNORED] = "ignored",
    [WEIGHTS] = "the weights",
    [NOT_CHOSEN] = "not chosen",
    [TEXT] = "text",
    [LABEL] = "label",
    [MARKED_UNUSED] = "marked as unused",
    [ROW_NAMES] = "row counter",
    [EMPTY] = "empty",
    [MOSTLY_MISSING] = "mostly missing",
    [COUNTS_ROWS] = "row counter",
    [ROW_ID] = "row id",
    [CONSTANT] = "constant",
};

enum {
    /* Fewer rows may well count up by chance. */
    LEAST_COUNTED_ROWS = 10,
    ID_ROWS_COMPARED = 256,
    REASONS_LISTED = 8
};

typedef struct {
    const esf_table *table;
    esf_selection *selection;
    verdict *verdicts; /* for each column of the table */
    size_t *column_at;
} selector;

static esf_status start(selector *s, const esf_table *table, size_t most_chosen, esf_arena *arena,
                        esf_selection *selection) {
    *selection = (esf_selection){0};
    *s = (selector){.table = table, .selection = selection};
    s->verdicts = ESF_NEW(arena, verdict, table->cells.columns, 1);
    s->column_at = ESF_NEW(arena, size_t, most_chosen, 1);
    selection->columns = ESF_NEW(arena, size_t, most_chosen, 1);
    selection->statistics = ESF_NEW(arena, esf_column_statistics, most_chosen, 1);
    selection->counted = ESF_NEW(arena, esf_column_statistics, most_chosen, 1);
    selection->left_out = ESF_NEW(arena, esf_left_out, table->cells.columns, 1);
    return esf_arena_status(arena);
}

static bool is_infinite(const void *subject, size_t column, double cell) {
    (void)subject;
    (void)column;
    return isinf(cell);
}

static esf_status measure(const selector *s, const esf_context *context) {
    esf_selection *selection = s->selection;
    const esf_table *table = s->table;
    if (selection->count == 0)
        return ESF_OK;
    selection->cells =
        esf_matrix_select(&table->cells, selection->columns, selection->count, s->column_at);
    ESF_TRY(esf_measure_extents(&selection->cells, context, selection->statistics));
    for (size_t j = 0; j < selection->count; j++) {
        const size_t column = selection->columns[j];
        const esf_column_statistics *found = &selection->statistics[j];
        if (esf_table_column_has_words(table, column))
            return esf_table_require_numbers(table, column, 0, table->cells.rows);
        if (found->low == -INFINITY || found->high == INFINITY) {
            size_t row = 0;
            ESF_TRY(esf_find_cell(&selection->cells, j, is_infinite, NULL, context, &row));
            return esf_table_require_numbers(table, column, row, 1);
        }
        selection->counted[j] = *found;
    }
    if (!selection->weights || selection->weights->zeros == 0)
        return ESF_OK;
    const esf_matrix weighted = esf_weighted_cells(selection);
    return esf_measure_extents(&weighted, context, selection->counted);
}

/* Keeps the columns that are still in use, and lists the others. */
static esf_status finish(const selector *s) {
    esf_selection *selection = s->selection;
    size_t kept = 0;
    for (size_t j = 0; j < selection->count; j++) {
        if (s->verdicts[selection->columns[j]] == USED) {
            selection->statistics[kept] = selection->statistics[j];
            selection->counted[kept] = selection->counted[j];
            selection->columns[kept++] = selection->columns[j];
        }
    }
    selection->count = kept;
    selection->cells = esf_matrix_select(&s->table->cells, selection->columns, kept, s->column_at);
    for (size_t column = 0; column < s->table->cells.columns; column++) {
        const verdict why = s->verdicts[column];
        if (why != USED)
            selection->left_out[selection->left_out_count++] =
                (esf_left_out){s->table->names[column], reasons[why], why <= NOT_CHOSEN};
    }
    if (kept > 0)
        return ESF_OK;
    esf_set_error("%s has no column of numbers to use. It was read as %s. Left out:",
                  s->table->source, s->table->description);
    for (size_t i = 0; i < esf_min(selection->left_out_count, REASONS_LISTED); i++)
        esf_set_error("%s%s %.60s (%s)", esf_last_error(), i ? "," : "",
                      selection->left_out[i].name, selection->left_out[i].reason);
    return ESF_ERROR_INPUT;
}

esf_status esf_select_named(const esf_table *table, const char *const *names, size_t count,
                            const esf_context *context, esf_arena *arena,
                            esf_selection *selection) {
    selector s;
    ESF_TRY(start(&s, table, count, arena, selection));
    for (size_t column = 0; column < table->cells.columns; column++)
        s.verdicts[column] = NOT_CHOSEN;
    for (size_t j = 0; j < count; j++) {
        size_t column = j;
        if (names)
            ESF_TRY(esf_table_find_column(table, names[j], &column));
        if (names && s.verdicts[column] == USED)
            return ESF_FAIL(ESF_ERROR_INPUT, "%s has only one column for '%s' and its namesake",
                            table->source, names[j]);
        s.verdicts[column] = USED;
        selection->columns[selection->count++] = column;
    }
    ESF_TRY(measure(&s, context));
    return finish(&s);
}

static esf_status mark(const selector *s, const char *const *names, size_t count, verdict why) {
    for (size_t i = 0; i < count; i++) {
        size_t column = 0;
        ESF_REQUIRE(names);
        ESF_TRY(esf_table_find_column(s->table, names[i], &column));
        s->verdicts[column] = why;
    }
    return ESF_OK;
}

static verdict judge_kind(const esf_table *table, size_t column) {
    static const verdict by_role[] = {[ESF_ROLE_ROW_NAMES] = ROW_NAMES,
                                      [ESF_ROLE_LABEL] = LABEL,
                                      [ESF_ROLE_UNUSED] = MARKED_UNUSED};
    const verdict stated = by_role[table->roles[column]];
    if (!esf_table_column_is_text(table, column))
        return stated;
    /* Leaving out a column of "3 kg" would lose a measurement, so it goes on to be refused. */
    return stated == USED && esf_table_column_holds_quantities(table, column) ? USED : TEXT;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && esf_compare_caseless(name, *names) != 0)
        names++;
    return *names;
}

static bool is_counter_name(const char *name) {
    static const char *const names[] = {"index", "row", "rowid", "rownames", "no", "seq", NULL};
    return esf_is_id_name(name) || is_among(name, names);
}

/* A measurement taken at even steps. R calls a counter that it has read back X, in upper case. */
static bool is_axis_name(const char *name) {
    static const char *const names[] = {"t",    "time",  "step", "hour", "day",
                                        "week", "month", "year", "age",  NULL};
    return strcmp(name, "x") == 0 || is_among(name, names);
}

/* Counts up under a counter's name, or from 0 or 1 in the first column of any table but a bare
 * array. */
static bool counts_rows(const esf_table *table, size_t column, const esf_column_statistics *found) {
    const size_t rows = table->cells.rows;
    const bool leads = (table->counts || table->by_name) && column == 0 &&
                       rows >= LEAST_COUNTED_ROWS && (found->low == 0 || found->low == 1) &&
                       !is_axis_name(table->names[column]);
    if (!leads && !is_counter_name(table->names[column]))
        return false;
    for (size_t row = 0; row < rows; row++)
        if (esf_matrix_cell(&table->cells, row, column) != found->low + (double)row)
            return false;
    return true;
}

/* Under an id's name, the first rows hold whole numbers that never repeat. */
static bool identifies_rows(const esf_table *table, size_t column) {
    if (table->cells.rows < LEAST_COUNTED_ROWS || !esf_is_id_name(table->names[column]))
        return false;
    double ids[ID_ROWS_COMPARED];
    for (size_t row = 0; row < esf_min(table->cells.rows, ID_ROWS_COMPARED); row++) {
        ids[row] = esf_matrix_cell(&table->cells, row, column);
        if (floor(ids[row]) < ids[row])
            return false;
        for (size_t above = 0; above < row; above++)
            if (ids[above] == ids[row])
                return false;
    }
    return true;
}

static verdict judge_values(const selector *s, size_t j, const esf_dataset_options *options) {
    const esf_table *table = s->table;
    const esf_selection *selection = s->selection;
    const esf_column_statistics *found = &selection->counted[j];
    const size_t column = selection->columns[j];
    const size_t weightless = selection->weights ? selection->weights->zeros : 0;
    if (found->missing == table->cells.rows)
        return EMPTY;
    if (found->missing - weightless > (table->cells.rows - weightless) / 2)
        return MOSTLY_MISSING;
    /* A constant still bears on a row's direction. */
    if (found->low == found->high)
        return options->keep_constant || options->scale == ESF_SCALE_UNIT ? USED : CONSTANT;
    if (counts_rows(table, column, &selection->statistics[j]))
        return COUNTS_ROWS;
    return identifies_rows(table, column) ? ROW_ID : USED;
}

static void drop_useless(const selector *s, const esf_dataset_options *options) {
    const esf_selection *selection = s->selection;
    verdict mildest = CONSTANT;
    for (size_t j = 0; j < selection->count; j++) {
        const size_t column = selection->columns[j];
        const verdict why = judge_values(s, j, options);
        s->verdicts[column] = why;
        if (why != EMPTY && why < mildest)
            mildest = why;
    }
    for (size_t j = 0; j < selection->count; j++)
        if (s->verdicts[selection->columns[j]] == mildest)
            s->verdicts[selection->columns[j]] = USED;
}

esf_status esf_select_usable(const esf_table *table, const esf_dataset_options *options,
                             const esf_context *context, esf_arena *arena,
                             esf_selection *selection) {
    selector s;
    ESF_TRY(start(&s, table, table->cells.columns, arena, selection));
    const bool chosen = options->column_count > 0;
    for (size_t column = 0; column < table->cells.columns; column++)
        s.verdicts[column] = chosen ? NOT_CHOSEN : judge_kind(table, column);
    ESF_TRY(mark(&s, options->columns, options->column_count, USED));
    ESF_TRY(mark(&s, options->ignore, options->ignore_count, IGNORED));
    ESF_TRY(mark(&s, &options->weight_column, options->weight_column ? 1 : 0, WEIGHTS));
    ESF_TRY(esf_read_weights(table, options, arena, &selection->weights));
    for (size_t column = 0; column < table->cells.columns; column++)
        if (s.verdicts[column] == USED)
            selection->columns[selection->count++] = column;
    ESF_TRY(measure(&s, context));
    if (!chosen)
        drop_useless(&s, options);
    return finish(&s);
}
