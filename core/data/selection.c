#include "core/data/selection.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/data/row_ids.h"
#include "core/data/width.h"

#include <math.h>
#include <string.h>

typedef enum {
    USED = 0,
    CATEGORY,
    IGNORED,
    WEIGHTS,
    NOT_CHOSEN,
    TEXT,
    LABEL,
    MARKED_UNUSED,
    TIME,
    SCATTER,
    PULSE_SHAPE,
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
    [TIME] = "time",
    [SCATTER] = "scatter",
    [PULSE_SHAPE] = "event length or shape",
    [ROW_NAMES] = "row counter",
    [EMPTY] = "empty",
    [MOSTLY_MISSING] = "mostly missing",
    [COUNTS_ROWS] = "row counter",
    [ROW_ID] = "row id",
    [CONSTANT] = "constant",
};

enum {
    REASONS_LISTED = 8
};

typedef struct {
    const esf_table *table;
    esf_selection *selection;
    verdict *verdicts; /* for each column of the table */
    size_t *column_at;
    size_t categories;
    esf_arena *arena;
} selector;

static esf_status start(selector *s, const esf_table *table, size_t most_chosen, esf_arena *arena,
                        esf_selection *selection) {
    *selection = (esf_selection){.table = table};
    *s = (selector){.table = table, .selection = selection, .arena = arena};
    s->verdicts = ESF_NEW(arena, verdict, table->cells.columns, 1);
    s->column_at = ESF_NEW(arena, size_t, most_chosen, 1);
    selection->columns = ESF_NEW(arena, size_t, most_chosen, 1);
    selection->statistics = ESF_NEW(arena, esf_column_statistics, most_chosen, 1);
    selection->counted = ESF_NEW(arena, esf_column_statistics, most_chosen, 1);
    selection->levels = ESF_NEW(arena, esf_levels, table->cells.columns, 1);
    selection->left_out = ESF_NEW(arena, esf_left_out, table->cells.columns, 1);
    return esf_arena_status(arena);
}

static bool is_infinite(const void *subject, size_t column, double cell) {
    (void)subject;
    (void)column;
    return isinf(cell);
}

esf_status esf_measure_selection(esf_selection *selection, const esf_context *context) {
    ESF_TRY(esf_measure_extents(&selection->cells, context, selection->statistics));
    memcpy(selection->counted, selection->statistics,
           selection->count * sizeof *selection->counted);
    if (!selection->weights || selection->weights->zeros == 0)
        return ESF_OK;
    const esf_matrix weighted = esf_weighted_cells(selection);
    return esf_measure_extents(&weighted, context, selection->counted);
}

static esf_status measure(const selector *s, const esf_context *context) {
    esf_selection *selection = s->selection;
    const esf_table *table = s->table;
    if (selection->count == 0)
        return ESF_OK;
    selection->cells =
        esf_matrix_select(&table->cells, selection->columns, selection->count, s->column_at);
    ESF_TRY(esf_measure_selection(selection, context));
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
    }
    return ESF_OK;
}

/* A column that is mostly missing for that reason must not be dropped in silence. */
static esf_status require_in_every_file(const selector *s) {
    const esf_table *table = s->table;
    for (size_t column = 0; table->lacked_by && column < table->cells.columns; column++) {
        const verdict why = s->verdicts[column];
        if (table->lacked_by[column] &&
            (why == USED || why == CATEGORY || why == WEIGHTS || why == MOSTLY_MISSING))
            return ESF_FAIL(ESF_ERROR_INPUT,
                            "%s has no column '%.200s', which another file has; name it alike in "
                            "all, or leave it out with `ignore`",
                            table->lacked_by[column], table->names[column]);
    }
    return ESF_OK;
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
        if (why > CATEGORY)
            selection->left_out[selection->left_out_count++] =
                (esf_left_out){s->table->names[column], reasons[why], why <= NOT_CHOSEN};
    }
    ESF_TRY(require_in_every_file(s));
    if (kept + s->categories > 0)
        return ESF_OK;
    esf_set_error("%s has no column of numbers to use. It was read as %s. Left out:",
                  s->table->source, s->table->description);
    for (size_t i = 0; i < esf_min(selection->left_out_count, REASONS_LISTED); i++)
        esf_set_error("%s%s %.60s (%s)", esf_last_error(), i ? "," : "",
                      selection->left_out[i].name, selection->left_out[i].reason);
    return ESF_ERROR_INPUT;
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

esf_status esf_select_all(const esf_table *table, const esf_context *context, esf_arena *arena,
                          esf_selection *selection) {
    selector s;
    ESF_TRY(start(&s, table, table->cells.columns, arena, selection));
    for (; selection->count < table->cells.columns; selection->count++)
        selection->columns[selection->count] = selection->count;
    return measure(&s, context);
}

/* The features of a category lie together. Returns how many there are from this one on. */
static size_t name_levels(const esf_scaling *scaling, size_t first, esf_arena *arena,
                          esf_levels *levels) {
    const esf_feature *features = scaling->features + first;
    levels->count = esf_scaling_levels(scaling, first);
    levels->names = ESF_NEW(arena, const char *, levels->count, 1);
    for (size_t i = 0; levels->names && i < levels->count; i++)
        levels->names[i] = features[i].level;
    return levels->count;
}

esf_status esf_select_named(const esf_table *table, const esf_dataset_options *options,
                            const esf_context *context, esf_arena *arena,
                            esf_selection *selection) {
    const esf_scaling *scaling = options->scaling;
    selector s;
    ESF_TRY(esf_check_width(table, options));
    ESF_TRY(start(&s, table, scaling->columns, arena, selection));
    for (size_t column = 0; column < table->cells.columns; column++)
        s.verdicts[column] = NOT_CHOSEN;
    ESF_TRY(mark(&s, &options->weight_column, options->weight_column ? 1 : 0, WEIGHTS));
    ESF_TRY(esf_read_weights(table, options, arena, &selection->weights));
    for (size_t j = 0, column = 0; j < scaling->columns;) {
        const char *name = scaling->features ? scaling->features[j].column : scaling->names[j];
        ESF_TRY(esf_table_find_column(table, name, &column));
        if (s.verdicts[column] <= CATEGORY)
            return ESF_FAIL(ESF_ERROR_INPUT, "%s has only one column for '%s' and its namesake",
                            table->source, name);
        if (scaling->features && scaling->features[j].level) {
            s.verdicts[column] = CATEGORY;
            s.categories++;
            j += name_levels(scaling, j, arena, &selection->levels[column]);
            ESF_TRY(esf_arena_status(arena));
            ESF_TRY(esf_match_levels(table, column, arena, &selection->levels[column]));
        } else {
            s.verdicts[column] = USED;
            selection->columns[selection->count++] = column;
            j++;
        }
    }
    ESF_TRY(measure(&s, context));
    return finish(&s);
}

static verdict judge_kind(const esf_table *table, size_t column) {
    static const verdict by_role[] = {
        [ESF_ROLE_ROW_NAMES] = ROW_NAMES,  [ESF_ROLE_LABEL] = LABEL,
        [ESF_ROLE_UNUSED] = MARKED_UNUSED, [ESF_ROLE_TIME] = TIME,
        [ESF_ROLE_SCATTER] = SCATTER,      [ESF_ROLE_PULSE_SHAPE] = PULSE_SHAPE};
    const verdict stated = by_role[table->roles[column]];
    if (!esf_table_column_is_text(table, column))
        return stated;
    /* Leaving out a column of "3 kg" would lose a measurement, so it goes on to be refused. */
    return stated == USED && esf_table_column_holds_quantities(table, column) ? USED : TEXT;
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
    if (esf_counts_rows(table, column, &selection->statistics[j]))
        return COUNTS_ROWS;
    return esf_identifies_rows(table, column) ? ROW_ID : USED;
}

/* Returns the mildest verdict. */
static verdict judge_numbers(const selector *s, const esf_dataset_options *options) {
    const esf_selection *selection = s->selection;
    verdict mildest = CONSTANT;
    for (size_t j = 0; j < selection->count; j++) {
        const verdict why = judge_values(s, j, options);
        s->verdicts[selection->columns[j]] = why;
        if (why != EMPTY && why < mildest)
            mildest = why;
    }
    return mildest;
}

static esf_status take_category(selector *s, size_t column) {
    const esf_table *table = s->table;
    esf_levels *levels = &s->selection->levels[column];
    ESF_TRY(
        esf_find_levels(table, column, s->selection->weights, ESF_MAX_LEVELS, s->arena, levels));
    if (levels->count > ESF_MAX_LEVELS)
        return ESF_FAIL(ESF_ERROR_LIMIT,
                        "%s, column %zu (%s): it has over %d different values, which is too many "
                        "for a category",
                        table->source, column + 1, table->names[column], ESF_MAX_LEVELS);
    s->categories += levels->count > 0;
    s->verdicts[column] = levels->count > 0 ? CATEGORY : EMPTY;
    return ESF_OK;
}

/* Text is a category if its values are few, and recur. */
static esf_status judge_text(selector *s, size_t column) {
    const esf_weights *weights = s->selection->weights;
    const size_t rows = s->table->cells.rows - (weights ? weights->zeros : 0);
    esf_levels found;
    ESF_TRY(esf_find_levels(s->table, column, weights, ESF_FEW_LEVELS, s->arena, &found));
    const double copies = weights && weights->whole ? weights->total / (double)rows : 1;
    if (found.count > ESF_FEW_LEVELS || 2 * (double)found.count > (double)found.present * copies)
        return ESF_OK;
    s->verdicts[column] = rows - found.present > rows / 2 ? MOSTLY_MISSING
                          : found.count == 1              ? CONSTANT
                                                          : CATEGORY;
    if (s->verdicts[column] == CATEGORY) {
        s->selection->levels[column] = found;
        s->categories++;
    }
    return ESF_OK;
}

/* With no columns named: leaves out useless numbers, and takes categories where they are wanted. */
static esf_status choose_freely(selector *s, const esf_dataset_options *options) {
    const esf_selection *selection = s->selection;
    const verdict mildest = judge_numbers(s, options);
    if (options->use_categories || (mildest != USED && s->categories == 0))
        for (size_t column = 0; column < s->table->cells.columns; column++)
            if (s->verdicts[column] == TEXT && s->table->roles[column] == ESF_ROLE_DATA)
                ESF_TRY(judge_text(s, column));
    for (size_t j = 0; s->categories == 0 && j < selection->count; j++)
        if (s->verdicts[selection->columns[j]] == mildest)
            s->verdicts[selection->columns[j]] = USED;
    return ESF_OK;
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
    for (size_t column = 0; chosen && column < table->cells.columns; column++)
        if (s.verdicts[column] == USED && judge_kind(table, column) == TEXT)
            s.verdicts[column] = CATEGORY;
    ESF_TRY(mark(&s, options->categorical, options->categorical_count, CATEGORY));
    ESF_TRY(mark(&s, options->ignore, options->ignore_count, IGNORED));
    ESF_TRY(mark(&s, &options->weight_column, options->weight_column ? 1 : 0, WEIGHTS));
    ESF_TRY(esf_read_weights(table, options, arena, &selection->weights));
    for (size_t column = 0; column < table->cells.columns; column++) {
        if (s.verdicts[column] == USED)
            selection->columns[selection->count++] = column;
        if (s.verdicts[column] == CATEGORY)
            ESF_TRY(take_category(&s, column));
    }
    ESF_TRY(measure(&s, context));
    if (!chosen)
        ESF_TRY(choose_freely(&s, options));
    return finish(&s);
}
