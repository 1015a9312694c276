/* Tables over the caller's memory. Cells are borrowed: they must outlive the table, and not change.
 * Names and levels are copied. The same values give the same dataset as they do from a file. */
#ifndef ESFERA_ARRAYS_H
#define ESFERA_ARRAYS_H

#include "table.h"

typedef enum esf_cell_type {
    ESF_CELL_F64 = 0,
    ESF_CELL_F32,
    ESF_CELL_F16,
    ESF_CELL_LONG_DOUBLE,
    ESF_CELL_U8,
    ESF_CELL_U16,
    ESF_CELL_U32,
    ESF_CELL_U64,
    ESF_CELL_I8,
    ESF_CELL_I16,
    ESF_CELL_I32,
    ESF_CELL_I64
} esf_cell_type;

/* A matrix of one type, in which NaN is a missing cell. Cell (i, j) lies i * row_stride +
 * j * column_stride bytes from `cells`, at any alignment. Strides may be negative, and 0 repeats.
 */
typedef struct esf_array {
    const void *cells;
    esf_cell_type type;
    size_t rows, columns;
    ptrdiff_t row_stride, column_stride;
    bool big_endian;
    const char *const *names; /* NULL for x1, x2... */
} esf_array;

ESF_API esf_status esf_table_from_array(const esf_array *array, esf_table **table);

typedef enum esf_column_kind {
    ESF_COLUMN_NUMBERS = 0,
    ESF_COLUMN_CODES,  /* each stands for one of the levels, as text does in a file */
    ESF_COLUMN_BOOLEAN /* 0 stands for FALSE, and 1 for TRUE */
} esf_column_kind;

/* A column of a data frame. Cell i lies i * stride bytes from `cells`. */
typedef struct esf_column {
    const char *name; /* NULL or "" for x1, x2... by its place */
    const void *cells;
    ptrdiff_t stride;
    esf_cell_type type;
    esf_column_kind kind;

    const char *const *levels; /* in UTF-8 and in any order; NULL or "" is a missing cell */
    size_t level_count;
    int first_code; /* that of levels[0]: 0, or 1 in R */
    bool big_endian;

    /* A cell is missing if it is NaN or a code without a level, and where one of these says so. */
    bool has_fill; /* whether cells equal to `fill` are missing, as INT_MIN is in R */
    double fill;
    const uint8_t *mask;     /* a byte for each row, not 0 if missing, as in NumPy and pandas */
    const uint8_t *validity; /* a bit for each row, lowest first, 0 if missing, as in Arrow */
    size_t first_bit;        /* that of row 0 in `validity` */
} esf_column;

ESF_API esf_status esf_table_from_columns(const esf_column *columns, size_t count, size_t rows,
                                          esf_table **table);

/* Does for such a table what the option `missing` does for a file: these numbers and levels are
 * missing cells, and a model remembers that. Call it at most once, before making a dataset. For
 * fresh rows, give it the `more_missing` of esf_scaling_read_options. */
ESF_API esf_status esf_table_set_missing(esf_table *table, const char *const *texts, size_t count);

#endif
