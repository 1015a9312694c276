#include "core/data/matrix.h"

#include "core/base/numbers.h"

#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "swapped means big-endian");

#define INLINE static inline __attribute__((always_inline))

INLINE size_t cell_bytes(esf_cell_type type) {
    static const uint8_t bytes[] = {8, 4, 2, sizeof(long double), 1, 2, 4, 8, 1, 2, 4, 8};
    return bytes[type];
}

size_t esf_cell_bytes(esf_cell_type type) {
    return cell_bytes(type);
}

/* A half has a sign, 5 bits of exponent and 10 of fraction. Moved to a double's places they are
 * its value, denormals too, but for the difference between the exponents' biases. */
INLINE double from_half(uint64_t half) {
    const uint64_t infinity = 0x7c00, magnitude = half & 0x7fff;
    const uint64_t bits = (half >> 15) << 63 | magnitude << (52 - 10);
    double value;
    memcpy(&value, &bits, sizeof value);
    if (magnitude >= infinity)
        return magnitude == infinity ? copysign(INFINITY, value) : NAN;
    return value * 0x1p1008;
}

static double load_long_double(const char *at, bool swapped) {
    char bytes[sizeof(long double)];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = at[swapped ? sizeof bytes - 1 - i : i];
    long double value;
    memcpy(&value, bytes, sizeof value);
    return (double)value;
}

INLINE double load(const char *at, esf_cell_type type, bool swapped) {
    if (type == ESF_CELL_LONG_DOUBLE)
        return load_long_double(at, swapped);
    union {
        uint64_t bits;
        double f64;
        float f32;
    } cell = {0};
    memcpy(&cell.bits, at, cell_bytes(type));
    const size_t spare_bits = 64 - 8 * cell_bytes(type);
    if (swapped)
        cell.bits = __builtin_bswap64(cell.bits) >> spare_bits;
    switch (type) {
    case ESF_CELL_F64:
        return cell.f64;
    case ESF_CELL_F32:
        return cell.f32;
    case ESF_CELL_F16:
        return from_half(cell.bits);
    case ESF_CELL_U8:
    case ESF_CELL_U16:
    case ESF_CELL_U32:
    case ESF_CELL_U64:
        return (double)cell.bits;
    default:
        return (double)((int64_t)(cell.bits << spare_bits) >> spare_bits);
    }
}

#define FOR_EACH_TYPE(CASE)                                                                        \
    CASE(ESF_CELL_F64);                                                                            \
    CASE(ESF_CELL_F32);                                                                            \
    CASE(ESF_CELL_F16);                                                                            \
    CASE(ESF_CELL_LONG_DOUBLE);                                                                    \
    CASE(ESF_CELL_U8);                                                                             \
    CASE(ESF_CELL_U16);                                                                            \
    CASE(ESF_CELL_U32);                                                                            \
    CASE(ESF_CELL_U64);                                                                            \
    CASE(ESF_CELL_I8);                                                                             \
    CASE(ESF_CELL_I16);                                                                            \
    CASE(ESF_CELL_I32);                                                                            \
    CASE(ESF_CELL_I64)

/* Every NaN becomes the plain one, since others would be taken for words. */
INLINE double plain_nan(double cell) {
    return isnan(cell) ? NAN : cell;
}

INLINE void load_run_as(const esf_column *column, size_t row, size_t count, double *cells,
                        size_t step, esf_cell_type type) {
    const ptrdiff_t stride = column->stride;
    const char *first = (const char *)column->cells + (ptrdiff_t)row * stride;
    const bool swapped = column->big_endian;
    if (!swapped && step == 1 && stride == (ptrdiff_t)cell_bytes(type)) { /* which vectorises */
        for (size_t i = 0; i < count; i++)
            cells[i] = plain_nan(load(first + i * cell_bytes(type), type, false));
        return;
    }
    for (size_t i = 0; i < count; i++)
        cells[i * step] = plain_nan(load(first + (ptrdiff_t)i * stride, type, swapped));
}

INLINE double decode(const esf_separate_column *column, size_t row, double cell) {
    const esf_column *given = &column->given;
    const size_t bit = given->first_bit + row;
    if ((given->mask && given->mask[row]) || (given->has_fill && cell == given->fill) ||
        (given->validity && !(given->validity[bit / 8] >> bit % 8 & 1)))
        return NAN;
    if (!column->cell_of_code)
        return cell;
    const double code = cell - given->first_code;
    return code >= 0 && code < (double)given->level_count ? column->cell_of_code[(size_t)code]
                                                          : NAN;
}

/* Writes `count` cells of a column, from this row down, `step` apart. */
static void load_run(const esf_separate_column *column, size_t row, size_t count, double *cells,
                     size_t step) {
    const esf_column *given = &column->given;
#define LOAD_RUN_AS(type)                                                                          \
    case type:                                                                                     \
        load_run_as(given, row, count, cells, step, type);                                         \
        break
    switch (given->type) { FOR_EACH_TYPE(LOAD_RUN_AS); }
    if (given->mask || given->validity || given->has_fill || column->cell_of_code)
        for (size_t i = 0; i < count; i++)
            cells[i * step] = decode(column, row + i, cells[i * step]);
}

static double stored_cell(const esf_matrix *matrix, size_t row, size_t column) {
    if (matrix->separate) {
        double cell = NAN;
        load_run(&matrix->separate[matrix->column_at[column]], row, 1, &cell, 1);
        return cell;
    }
    return load(matrix->base + row * matrix->row_bytes + matrix->column_at[column], matrix->type,
                matrix->swapped);
}

static double tame_or_missing(double cell, double low, double high) {
    return ((cell < low) | (cell > high)) ? NAN : cell;
}

/* In `count` cells of a column, `step` apart. What a code stands for is no fill. */
static void blank_fills(const esf_matrix *matrix, size_t column, double *cells, size_t count,
                        size_t step) {
    if (matrix->separate && matrix->separate[matrix->column_at[column]].cell_of_code)
        return;
    for (size_t i = 0; i < matrix->fill_count; i++) {
        const double fill = matrix->fills[i];
        for (size_t at = 0; at < count * step; at += step)
            cells[at] = cells[at] == fill ? NAN : cells[at];
    }
}

double esf_matrix_cell(const esf_matrix *matrix, size_t row, size_t column) {
    double cell = stored_cell(matrix, row, column);
    blank_fills(matrix, column, &cell, 1, 1);
    if (matrix->curve && matrix->curve[column] != 0)
        esf_scale_kernels_scalar.transform(&cell, 1, matrix->curve + column);
    return matrix->tame_low
               ? tame_or_missing(cell, matrix->tame_low[column], matrix->tame_high[column])
               : cell;
}

esf_separate_column esf_matrix_column(const esf_matrix *matrix, size_t column) {
    if (matrix->separate)
        return matrix->separate[matrix->column_at[column]];
    return (esf_separate_column){.given = {.cells = matrix->base + matrix->column_at[column],
                                           .stride = (ptrdiff_t)matrix->row_bytes,
                                           .type = matrix->type,
                                           .big_endian = matrix->swapped}};
}

void esf_matrix_run(const esf_matrix *matrix, size_t column, size_t row, size_t count,
                    double *cells) {
    const esf_separate_column apart = esf_matrix_column(matrix, column);
    /* The CPU cannot follow so many streams by itself. */
    const size_t coming = esf_min(count, matrix->rows - row - count);
    for (size_t i = 0; i < coming; i += ESF_CACHE_LINE / sizeof(double))
        __builtin_prefetch((const char *)apart.given.cells +
                               (ptrdiff_t)(row + count + i) * apart.given.stride,
                           0, 2);
    load_run(&apart, row, count, cells, 1);
    blank_fills(matrix, column, cells, count, 1);
    for (size_t i = 0; matrix->tame_low && i < count; i++)
        cells[i] = tame_or_missing(cells[i], matrix->tame_low[column], matrix->tame_high[column]);
}

/* The longer side of the tile is the inner loop. */
INLINE void load_tile_as(const esf_matrix *matrix, esf_tile *tile, esf_cell_type type,
                         bool swapped) {
    const size_t rows = tile->rows, columns = tile->columns, row_bytes = matrix->row_bytes;
    const char *base = matrix->base + tile->row * row_bytes;
    const size_t *column_at = matrix->column_at + tile->column;
    double *restrict cells = tile->room;
    if (rows > columns) {
        for (size_t j = 0; j < columns; j++)
            for (size_t i = 0; i < rows; i++)
                cells[i * columns + j] = load(base + i * row_bytes + column_at[j], type, swapped);
    } else {
        for (size_t i = 0; i < rows; i++)
            for (size_t j = 0; j < columns; j++)
                cells[i * columns + j] = load(base + i * row_bytes + column_at[j], type, swapped);
    }
}

static void load_swapped_tile(const esf_matrix *matrix, esf_tile *tile) {
#define LOAD_SWAPPED_AS(type)                                                                      \
    case type:                                                                                     \
        load_tile_as(matrix, tile, type, true);                                                    \
        break
    switch (matrix->type) { FOR_EACH_TYPE(LOAD_SWAPPED_AS); }
}

static void load_any_tile(const esf_matrix *matrix, esf_tile *tile) {
#define LOAD_TILE_AS(type)                                                                         \
    case type:                                                                                     \
        load_tile_as(matrix, tile, type, false);                                                   \
        break
    if (matrix->swapped) {
        load_swapped_tile(matrix, tile);
        return;
    }
    switch (matrix->type) { FOR_EACH_TYPE(LOAD_TILE_AS); }
}

static void load_separate_tile(const esf_matrix *matrix, esf_tile *tile) {
    for (size_t j = 0; j < tile->columns; j++)
        load_run(&matrix->separate[matrix->column_at[tile->column + j]], tile->row, tile->rows,
                 tile->room + j, tile->columns);
}

static void load_tile(const esf_matrix *matrix, esf_tile *tile, const esf_scale_kernels *kernels) {
    const bool plain = matrix->packed && !matrix->swapped;
    const void *first =
        plain ? matrix->base + tile->row * matrix->row_bytes + matrix->column_at[tile->column]
              : NULL;
    tile->cells = tile->room;
    if (matrix->separate)
        load_separate_tile(matrix, tile);
    else if (plain && matrix->type == ESF_CELL_F64 && (uintptr_t)first % sizeof(double) == 0)
        tile->cells = first;
    else if (plain && matrix->type == ESF_CELL_F32)
        kernels->widen_floats(first, tile->count, tile->room);
    else if (plain && matrix->type == ESF_CELL_U8)
        kernels->widen_bytes(first, tile->count, tile->room);
    else
        load_any_tile(matrix, tile);
}

static void reshape_tile(const esf_matrix *matrix, esf_tile *tile,
                         const esf_scale_kernels *kernels) {
    const bool weightless = matrix->weights && matrix->weights->zeros > 0;
    if (esf_matrix_is_as_stored(matrix) && !weightless)
        return;
    double *cells = tile->room;
    if (tile->cells != cells)
        tile->cells = memcpy(cells, tile->cells, tile->count * sizeof *cells);
    for (size_t j = 0; matrix->fill_count > 0 && j < tile->columns; j++)
        blank_fills(matrix, tile->column + j, cells + j, tile->rows, tile->columns);
    if (matrix->curve)
        kernels->transform(cells, tile->count, matrix->curve + tile->column);
    if (matrix->tame_low) {
        const double *low = matrix->tame_low + tile->column,
                     *high = matrix->tame_high + tile->column;
        for (size_t at = 0; at < tile->count; at++)
            cells[at] = tame_or_missing(cells[at], low[at], high[at]);
    }
    for (size_t i = 0; weightless && i < tile->rows; i++)
        for (size_t j = 0; matrix->weights->of_row[tile->row + i] == 0 && j < tile->columns; j++)
            cells[i * tile->columns + j] = NAN;
}

/* A multiple of 8 rows, where that many fit, leaves the vector loops no remainder. */
static size_t tile_rows(size_t columns) {
    const size_t fitting = ESF_TILE_CELLS / columns;
    return fitting >= 8 ? fitting / 8 * 8 : esf_max(fitting, 1);
}

size_t esf_tile_period(size_t columns) {
    return tile_rows(columns) * columns;
}

void esf_tile_repeat(double *values, size_t columns) {
    const size_t period = esf_tile_period(columns);
    for (size_t p = columns; p < period; p++)
        values[p] = values[p - columns];
}

const double *esf_tile_copy(const double *values, size_t columns, esf_arena *arena) {
    double *copy = ESF_NEW(arena, double, esf_tile_period(columns), 1);
    if (copy)
        esf_tile_repeat(memcpy(copy, values, columns * sizeof *copy), columns);
    return copy;
}

bool esf_tile_next(esf_tile *tile, const esf_matrix *matrix, size_t end_row,
                   const esf_scale_kernels *kernels) {
    tile->column += tile->columns;
    if (tile->column == matrix->columns) {
        tile->column = 0;
        tile->row += tile->rows;
    }
    if (tile->row >= end_row)
        return false;
    if (tile->rows == 0)
        tile->rows = end_row - tile->row == 1 ? 1 : tile_rows(matrix->columns);
    tile->rows = esf_min(tile->rows, end_row - tile->row);
    tile->columns = esf_min(ESF_TILE_CELLS, matrix->columns - tile->column);
    tile->count = tile->rows * tile->columns;
    load_tile(matrix, tile, kernels);
    reshape_tile(matrix, tile, kernels);
    return true;
}

esf_matrix esf_matrix_select(const esf_matrix *matrix, const size_t *columns, size_t count,
                             size_t *column_at) {
    esf_matrix selection = *matrix;
    selection.columns = count;
    selection.column_at = column_at;
    selection.packed = matrix->packed && count == matrix->columns;
    for (size_t j = 0; j < count; j++) {
        column_at[j] = matrix->column_at[columns[j]];
        selection.packed = selection.packed && columns[j] == j;
    }
    return selection;
}
