#include "core/data/row_ids.h"

#include "core/base/letters.h"
#include "core/base/numbers.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_COUNTED_ROWS = 10, /* fewer may well count up by chance */
    ID_ROWS_COMPARED = 256
};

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

bool esf_counts_rows(const esf_table *table, size_t column, const esf_column_statistics *found) {
    const size_t rows = table->cells.rows;
    const bool leads = (table->counts || table->by_name) && column == 0 &&
                       rows >= LEAST_COUNTED_ROWS && (found->low == 0 || found->low == 1) &&
                       !is_axis_name(table->names[column]);
    if (!leads && !is_counter_name(table->names[column]))
        return false;
    double cells[ESF_TILE_CELLS];
    for (size_t first = 0; first < rows; first += ESF_TILE_CELLS) {
        const size_t count = esf_min(rows - first, ESF_TILE_CELLS);
        esf_matrix_run(&table->cells, column, first, count, cells);
        for (size_t i = 0; i < count; i++)
            if (cells[i] != found->low + (double)(first + i))
                return false;
    }
    return true;
}

bool esf_identifies_rows(const esf_table *table, size_t column) {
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
