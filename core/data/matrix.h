/* Numbers of any type and layout, read as doubles. */
#ifndef ESF_DATA_MATRIX_H
#define ESF_DATA_MATRIX_H

#include "core/base/arena.h"
#include "core/esfera/arrays.h"
#include "simd/scale/scale.h"

size_t esf_cell_bytes(esf_cell_type type);

typedef struct esf_weights {
    const double *of_row;
    double total, largest;
    size_t zeros;
    bool whole; /* all are whole numbers, and so is their exact total */
} esf_weights;

/* A column with a type and a layout of its own. */
typedef struct esf_separate_column {
    esf_column given;     /* its name and its levels' texts are not kept */
    double *cell_of_code; /* for each level; NULL for numbers */
} esf_separate_column;

/* Cell (i, j) lies at base + i * row_bytes + column_at[j], at any alignment; or else it is cell i
 * of separate[column_at[j]]. */
typedef struct esf_matrix {
    const char *base;
    size_t rows, columns;
    size_t row_bytes;
    const size_t *column_at;
    esf_cell_type type;
    bool swapped; /* big-endian */
    bool packed;  /* the cells follow one another, row by row, from base */
    const esf_separate_column *separate;
    const double *fills; /* stored numbers that stand for a missing cell */
    size_t fill_count;
    /* What becomes of the cells as they are read, in this order. The arrays run on for a tile's
     * period, and belong to these very columns: none may be set when some are selected. */
    const double *curve;                /* if set, see the kernel `transform` */
    const double *tame_low, *tame_high; /* if set, cells beyond these are missing */
    const struct esf_weights *weights;  /* if set, tiles show rows of weight 0 as missing */
} esf_matrix;

/* The matrix of these columns alone. `column_at` is room for `count` offsets. */
esf_matrix esf_matrix_select(const esf_matrix *matrix, const size_t *columns, size_t count,
                             size_t *column_at);

static inline bool esf_matrix_is_as_stored(const esf_matrix *matrix) {
    return matrix->fill_count == 0 && !matrix->curve && !matrix->tame_low;
}

/* The same matrix, with its wild cells as they are. */
static inline esf_matrix esf_matrix_at_face_value(const esf_matrix *matrix) {
    esf_matrix whole = *matrix;
    whole.tame_low = whole.tame_high = NULL;
    return whole;
}

double esf_matrix_cell(const esf_matrix *matrix, size_t row, size_t column);

/* For a loop down a column. The row may lie past the end. */
static inline void esf_matrix_prefetch(const esf_matrix *matrix, size_t row, size_t column) {
    if (row < matrix->rows && !matrix->separate)
        __builtin_prefetch(matrix->base + row * matrix->row_bytes + matrix->column_at[column]);
}

/* Where a column's cells are stored. */
esf_separate_column esf_matrix_column(const esf_matrix *matrix, size_t column);

/* `count` cells of a column from this row down, of a matrix without a curve. */
void esf_matrix_run(const esf_matrix *matrix, size_t column, size_t row, size_t count,
                    double *cells);

/* Passes go tile by tile, so that one flat loop serves narrow and wide data. A tile is as many
 * whole rows as fit, or else a part of one row. */
enum {
    ESF_TILE_CELLS = 512
};

typedef struct esf_tile {
    size_t row, rows, column, columns;
    size_t count; /* rows * columns */
    const double *cells;
    double room[ESF_TILE_CELLS];
} esf_tile;

/* Arrays of this length, with item p standing for column p % columns, line up with any tile from
 * item tile.column on. */
size_t esf_tile_period(size_t columns);
/* Repeats the first `columns` values to the end of such an array. */
void esf_tile_repeat(double *values, size_t columns);

/* Such an array, made from a value for each column. NULL if the arena fails. */
const double *esf_tile_copy(const double *values, size_t columns, esf_arena *arena);

/*     for (esf_tile_start(&tile, first); esf_tile_next(&tile, matrix, end, kernels);) */
static inline void esf_tile_start(esf_tile *tile, size_t row) {
    tile->row = row;
    tile->rows = tile->column = tile->columns = 0;
}

bool esf_tile_next(esf_tile *tile, const esf_matrix *matrix, size_t end_row,
                   const esf_scale_kernels *kernels);

#endif
