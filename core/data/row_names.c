/* Which column names a table's rows. */
#include "core/base/letters.h"
#include "core/base/number_text.h"
#include "core/base/numbers.h"
#include "core/data/dataset.h"

#include <string.h>

enum {
    ROWS_COMPARED = 64,
    ROWS_COUNTED = 256,
    REPEATED_SHARE = 10 /* of those rows, since two people may well have one name */
};

static bool tells_rows_apart(const esf_table *table, size_t column) {
    const size_t rows = esf_min(table->cells.rows, ROWS_COMPARED);
    char numbers[ROWS_COMPARED][ESF_NUMBER_TEXT_BYTES + 1];
    const char *texts[ROWS_COMPARED];
    size_t repeats = 0;
    for (size_t row = 0; row < rows; row++) {
        texts[row] = esf_table_cell_text(table, row, column, numbers[row]);
        size_t above = 0;
        while (above < row && strcmp(texts[above], texts[row]) != 0)
            above++;
        repeats += above < row || !texts[row][0];
    }
    return repeats <= rows / REPEATED_SHARE;
}

/* As the rows of R and pandas are unless they are given names, and as `row` does already. */
static bool is_plain_counter(const esf_table *table, size_t column) {
    const double first = esf_matrix_cell(&table->cells, 0, column);
    bool counts = first == 0 || first == 1;
    for (size_t row = 1; counts && row < esf_min(table->cells.rows, ROWS_COUNTED); row++)
        counts = esf_matrix_cell(&table->cells, row, column) == first + (double)row;
    return counts;
}

typedef enum {
    NO_NAME = 0,
    ROW_NAMES,
    TEXT,
    CALLED_SO
} claim;

static claim claim_of(const esf_table *table, size_t column) {
    const char *name = table->names[column];
    if (esf_is_id_name(name) || esf_compare_caseless(name, "name") == 0)
        return CALLED_SO;
    if (esf_table_column_is_text(table, column) && table->cells.rows > 1)
        return TEXT;
    return table->roles[column] == ESF_ROLE_ROW_NAMES && !is_plain_counter(table, column)
               ? ROW_NAMES
               : NO_NAME;
}

const char *esf_dataset_name_column(const esf_dataset *dataset) {
    const esf_left_out *left_out;
    const size_t count = esf_dataset_left_out(dataset, &left_out);
    const char *best = NULL;
    claim strongest = NO_NAME;
    for (size_t i = 0, column = 0; i < count; i++) {
        const esf_table *table = dataset->selection.table;
        while (table->names[column] != left_out[i].name)
            column++;
        const claim found = claim_of(table, column);
        if (found > strongest && tells_rows_apart(table, column)) {
            best = left_out[i].name;
            strongest = found;
        }
    }
    return best;
}
