/* A file of labels, one for each row of some other table. */
#include "core/base/error.h"
#include "core/io/read.h"

#include <math.h>
#include <string.h>

/* R and pandas save labels beside their row names. */
static esf_status keep_one_column(esf_table *table) {
    if (table->cells.columns == 1)
        return ESF_OK;
    if (table->cells.columns > 2 || table->roles[0] != ESF_ROLE_ROW_NAMES)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s has %zu columns, but a file of labels has one",
                        table->source, table->cells.columns);
    table->cells.columns = 1;
    table->cells.packed = false;
    table->column_at[0] = table->column_at[1];
    table->names[0] = table->names[1];
    table->roles[0] = table->roles[1];
    table->counts[0] = table->counts[1];
    table->by_name[0] = 0;
    return ESF_OK;
}

static bool first_recurs(const esf_table *table) {
    const double first = esf_matrix_cell(&table->cells, 0, 0);
    const char *name = esf_table_word(table, first);
    for (size_t row = 1; row < table->cells.rows; row++) {
        const double cell = esf_matrix_cell(&table->cells, row, 0);
        const char *word = esf_table_word(table, cell);
        if (cell == first || (name && word && strcmp(name, word) == 0))
            return true;
    }
    return false;
}

/* The count decides, unless the file is plainly a row too long or too short. pandas calls an
 * unnamed column 0. */
static bool starts_with_header(const esf_table *table, size_t rows, esf_header wanted) {
    if (!table->may_have_header || wanted != ESF_HEADER_AUTO)
        return table->may_have_header && wanted == ESF_HEADER_YES;
    const double first = esf_matrix_cell(&table->cells, 0, 0);
    const bool word = esf_table_word(table, first);
    if (table->cells.rows - 1 == rows)
        return first == 0 || (word && !first_recurs(table));
    return word && table->counts[0].words == 1 && !esf_table_column_is_text(table, 0);
}

static esf_status take_header(esf_table *table) {
    const double first = esf_matrix_cell(&table->cells, 0, 0);
    const char *name = esf_table_word(table, first);
    if (isnan(first))
        --*(name ? &table->counts[0].words : &table->counts[0].missing);
    table->cells.base += table->cells.row_bytes;
    table->cells.rows--;
    table->rows_dropped = 1;
    return name ? esf_table_set_names(table, &name) : ESF_OK;
}

static esf_status fit_labels(esf_table *table, size_t rows, esf_header header) {
    ESF_TRY(keep_one_column(table));
    if (starts_with_header(table, rows, header))
        ESF_TRY(take_header(table));
    table->may_have_header = false;
    if (table->cells.rows != rows)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s has %zu labels, but the data has %zu rows",
                        table->source, table->cells.rows, rows);
    return ESF_OK;
}

esf_status esf_table_read_labels(const char *path, size_t rows, const esf_read_options *options,
                                 const esf_context *context, esf_table **table) {
    ESF_TRY(esf_read_whole(path, options, true, context, table));
    const esf_status status = fit_labels(*table, rows, options ? options->header : ESF_HEADER_AUTO);
    if (status != ESF_OK) {
        esf_table_free(*table);
        *table = NULL;
    }
    return status;
}
