#include "core/io/results/source_cells.h"

#include "core/base/error.h"
#include "core/base/number_text.h"
#include "core/base/numbers.h"
#include "core/base/text_cell.h"
#include "core/data/dataset.h"

#include <string.h>

/* Before a kept column's name, if labels.csv has a use of its own for that. */
#define KEPT_PREFIX "data."

enum {
    ROWS_AHEAD = 16
};

static esf_status add_column(esf_source_cells *cells, const char *name) {
    const esf_table *table = cells->dataset->selection.table;
    size_t column = 0;
    ESF_TRY(esf_table_find_column(table, name, &column));
    for (size_t i = 0; i < cells->count; i++)
        if (cells->columns[i] == column &&
            (i > 0 || !cells->named || strcmp(table->names[column], "name") == 0))
            return ESF_OK;
    cells->columns[cells->count++] = column;
    return ESF_OK;
}

static size_t longest_text(const esf_table *table, size_t column, size_t first, size_t rows) {
    size_t longest = ESF_NUMBER_TEXT_BYTES;
    const bool has_text = esf_table_column_has_words(table, column) || table->spelt_cells.bytes > 0;
    for (size_t row = first; has_text && row < first + rows; row++) {
        esf_matrix_prefetch(&table->cells, row + ROWS_AHEAD, column);
        const char *spelling = esf_table_spelling(table, row, column);
        longest = esf_max(longest, spelling ? strlen(spelling) : 0);
    }
    return longest;
}

static esf_status plan_samples(esf_source_cells *cells, esf_arena *arena) {
    const esf_table *table = cells->dataset->selection.table;
    size_t longest = 0;
    cells->files = table->files ? ESF_NEW(arena, const char *, table->file_count, 1) : NULL;
    for (size_t i = 0; cells->files && i < table->file_count; i++) {
        cells->files[i] = esf_text_cell(arena, table->files[i].name);
        longest = esf_max(longest, 1 + esf_text_cell_bytes(strlen(table->files[i].name)));
    }
    cells->most_bytes += longest;
    return esf_arena_status(arena);
}

esf_status esf_source_cells_plan(const esf_model *model, const esf_label_source *source,
                                 size_t rows, esf_arena *arena, esf_source_cells *cells) {
    *cells = (esf_source_cells){0};
    if (!source)
        return ESF_OK;
    ESF_REQUIRE(source->dataset, source->keep || source->keep_count == 0);
    const size_t held = esf_dataset_rows(source->dataset);
    if (source->first > held || rows > held - source->first)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%zu rows from row %zu were asked for, of only %zu",
                        rows, source->first, held);
    *cells = (esf_source_cells){source->dataset,
                                source->first,
                                .inside = esf_model_scaling(model)->tame_low &&
                                          !(esf_model_outputs(model) & ESF_OUTPUT_INSIDE),
                                .named = source->name_column != NULL,
                                .columns = ESF_NEW(arena, size_t, source->keep_count + 1, 1),
                                .most_bytes = sizeof ",1"};
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(plan_samples(cells, arena));
    if (source->name_column)
        ESF_TRY(add_column(cells, source->name_column));
    for (size_t i = 0; i < source->keep_count; i++)
        ESF_TRY(add_column(cells, source->keep[i]));
    for (size_t i = 0; i < cells->count; i++)
        cells->most_bytes +=
            1 + esf_text_cell_bytes(longest_text(source->dataset->selection.table,
                                                 cells->columns[i], source->first, rows));
    return ESF_OK;
}

static bool is_taken(const char *name, const esf_source_cells *cells) {
    static const char *const own[] = {"row",        "class",      "unit",
                                      "distance",   "inside",     "prediction",
                                      "confidence", "recognised", "outlier"};
    for (size_t i = 0; i < ESF_COUNT_OF(own); i++)
        if (strcmp(name, own[i]) == 0)
            return true;
    return (cells->named && strcmp(name, "name") == 0) ||
           (cells->files && strcmp(name, "sample") == 0);
}

esf_status esf_source_cells_write_names(const esf_source_cells *cells, esf_arena *arena,
                                        FILE *stream) {
    fputs(cells->inside ? ",inside" : "", stream);
    fputs(cells->named ? ",name" : "", stream);
    for (size_t i = cells->named; i < cells->count; i++) {
        const char *name = cells->dataset->selection.table->names[cells->columns[i]];
        const char *cell = esf_text_cell(arena, name);
        ESF_TRY(esf_arena_status(arena));
        fprintf(stream, ",%s%s", is_taken(name, cells) ? KEPT_PREFIX : "", cell);
    }
    fputs(cells->files ? ",sample" : "", stream);
    return ESF_OK;
}

char *esf_source_cells_text(char *text, const esf_source_cells *cells, size_t i, bool labelled) {
    const size_t row = cells->first + i;
    if (cells->inside) {
        *text++ = ',';
        if (labelled)
            *text++ =
                cells->dataset->findings.wild_cells && esf_dataset_row_is_wild(cells->dataset, row)
                    ? '0'
                    : '1';
    }
    for (size_t j = 0; j < cells->count; j++) {
        esf_matrix_prefetch(&cells->dataset->selection.table->cells, row + ROWS_AHEAD,
                            cells->columns[j]);
        char number[ESF_NUMBER_TEXT_BYTES + 1];
        const char *cell =
            esf_table_cell_text(cells->dataset->selection.table, row, cells->columns[j], number);
        *text++ = ',';
        text = cell == number ? stpcpy(text, number) : esf_put_text_cell(text, cell);
    }
    if (cells->files) {
        const esf_table *table = cells->dataset->selection.table;
        *text++ = ',';
        text = stpcpy(text, cells->files[esf_table_file_of(table, row) - table->files]);
    }
    return text;
}
