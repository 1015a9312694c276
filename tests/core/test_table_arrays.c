/* .npy and IDX files in every type and order. */
#include "core/base/numbers.h"
#include "core/data/table.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 5,
    HEIGHT = 2,
    WIDTH = 3,
    COLUMNS = HEIGHT * WIDTH,
    CELLS = ROWS * COLUMNS,
    CODE_BYTES = 32,
    FILE_BYTES = 1024
};

typedef struct {
    char kind; /* as NumPy has it: f, i, u or b */
    uint8_t bytes;
    char idx_code;
} cell_type;

static const cell_type types[] = {
    {'f', 2, 0},    {'f', 4, 0x0d}, {'f', 8, 0x0e}, {'f', sizeof(long double), 0},
    {'i', 1, 0x09}, {'i', 2, 0x0b}, {'i', 4, 0x0c}, {'i', 8, 0},
    {'u', 1, 0x08}, {'u', 2, 0},    {'u', 4, 0},    {'u', 8, 0},
    {'b', 1, 0}};

typedef struct {
    char bytes[FILE_BYTES];
    size_t size;
} file;

/* Signed types get negative values, and unsigned ones values with the top bit set. */
static double value_of(cell_type type, size_t cell) {
    const double plain = (double)(1 + cell * 7 % CELLS);
    if (type.kind == 'u')
        return ldexp(plain, 8 * (int)type.bytes - 5);
    return type.kind == 'b' ? (double)(cell % 4 == 0) : cell % 2 ? -plain : plain;
}

static uint16_t as_half(double value) {
    int exponent;
    const int fraction = (int)ldexp(frexp(fabs(value), &exponent), 11) - 1024;
    return (uint16_t)((value < 0) << 15 | (exponent + 14) << 10 | fraction);
}

static void add_cell(file *to, cell_type type, bool big_endian, double value) {
    union {
        char bytes[sizeof(long double)];
        uint64_t whole;
        float f32;
        double f64;
        long double longest;
    } cell = {{0}};
    if (type.kind != 'f')
        cell.whole = value < 0 ? -(uint64_t)-value : (uint64_t)value;
    else if (type.bytes == sizeof(uint16_t))
        cell.whole = as_half(value);
    else if (type.bytes == sizeof(float))
        cell.f32 = (float)value;
    else if (type.bytes == sizeof(double))
        cell.f64 = value;
    else
        cell.longest = value;
    for (size_t i = 0; i < type.bytes; i++)
        to->bytes[to->size++] = cell.bytes[big_endian ? type.bytes - 1 - i : i];
}

static file npy_header(const char *type, bool fortran, const char *shape) {
    file made = {"\x93NUMPY\1", 10};
    const int length =
        sprintf(made.bytes + made.size, "{'descr': %s, 'fortran_order': %s, 'shape': (%s), }\n",
                type, fortran ? "True" : "False", shape);
    made.bytes[8] = (char)length;
    made.size += (size_t)length;
    return made;
}

static void expect_cells(const file *made, cell_type type) {
    for (int zipped = 0; zipped < 2; zipped++) {
        const char *path = (zipped ? test_gzip_file : test_binary_file)(made->bytes, made->size);
        esf_table *table = NULL;
        REQUIRE_OK(esf_table_read(path, NULL, NULL, &table));
        REQUIRE(esf_table_rows(table) == ROWS && esf_table_columns(table) == COLUMNS);
        CU_ASSERT_EQUAL(table->mapping == NULL, zipped);
        esf_dataset *dataset = NULL;
        const double zeros[COLUMNS] = {0}, small = ldexp(1, -8 * (int)type.bytes);
        const double factors[COLUMNS] = {small, small, small, small, small, small};
        const esf_scaling scaling = {ESF_SCALE_NONE, COLUMNS, table->names,
                                     zeros,          factors, .distance_unit = 1};
        REQUIRE_OK(esf_dataset_from_table_scaled(table, &scaling, NULL, &dataset));
        const float *rows = esf_dataset_block(dataset, 0, ROWS, TEST_NEW(float, CELLS));
        for (size_t cell = 0; cell < CELLS; cell++)
            CU_ASSERT_EQUAL(rows[cell], (float)(value_of(type, cell) * small));
        esf_dataset_free(dataset);
        esf_table_free(table);
    }
}

static void npy_in_every_type_and_order(void) {
    for (const cell_type *type = types; type < types + ESF_COUNT_OF(types); type++) {
        for (int order = 0; order < 4; order++) {
            const bool big_endian = order & 1, fortran = order & 2;
            char code[CODE_BYTES];
            sprintf(code, "'%c%c%d'", big_endian ? '>' : '<', type->kind, type->bytes);
            file made = npy_header(code, fortran, "5, 2, 3");
            for (size_t i = 0; i < CELLS; i++) {
                const size_t transposed =
                    i % ROWS * COLUMNS + i / ROWS % HEIGHT * WIDTH + i / ROWS / HEIGHT;
                add_cell(&made, *type, big_endian, value_of(*type, fortran ? transposed : i));
            }
            expect_cells(&made, *type);
        }
    }
}

static void idx_in_every_type(void) {
    for (const cell_type *type = types; type < types + ESF_COUNT_OF(types); type++) {
        file made = {{0, 0, type->idx_code, 3, 0, 0, 0, ROWS, 0, 0, 0, HEIGHT, 0, 0, 0, WIDTH}, 16};
        for (size_t i = 0; i < CELLS; i++)
            add_cell(&made, *type, true, value_of(*type, i));
        if (type->idx_code)
            expect_cells(&made, *type);
    }
}

static void false_and_foreign_headers_are_refused(void) {
    static const char *const cases[][3] = {{"'<f4'", "4294967297, 1", "claims 4294967297 rows"},
                                           {"'<f8'", "2305843009213693952, 8", "is cut short"},
                                           {"'<f4'", "0, 3", "no rows"},
                                           {"'<f4'", "3, 0", "no columns"},
                                           {"'<f4'", "-1, 3", "damaged"},
                                           {"'<c8'", "1,", "complex numbers"},
                                           {"'|O'", "1,", "Python objects"},
                                           {"'<U3'", "1,", "strings"},
                                           {"[('a', '<f4')]", "1,", "records with named fields"}};
    esf_table *table = NULL;
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++) {
        const file made = npy_header(cases[i][0], false, cases[i][1]);
        EXPECT_ERROR(esf_table_read(test_binary_file(made.bytes, FILE_BYTES), NULL, NULL, &table),
                     ESF_ERROR_INPUT, cases[i][2]);
    }
    const file whole = npy_header("'<f4'", false, "2, 2");
    for (size_t size = strlen("\x93NUMPY"); size < whole.size + sizeof(float[2][2]); size++)
        CU_ASSERT_EQUAL(esf_table_read(test_gzip_file(whole.bytes, size), NULL, NULL, &table),
                        ESF_ERROR_INPUT);
}

static void headers_are_read_as_numpy_reads_them(void) {
    static const char *const cases[][2] = {
        {"'<d'", "2, 1"}, {"'float64'", " 2 , 1 "}, {"\"=f8\"", "2,\n1,"}, {"u'double'", "2L, 1L"}};
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++) {
        file made = npy_header(cases[i][0], false, cases[i][1]);
        add_cell(&made, (cell_type){'f', 8, 0}, false, 0.5);
        add_cell(&made, (cell_type){'f', 8, 0}, false, -3);
        esf_table *table = NULL;
        REQUIRE_OK(esf_table_read(test_binary_file(made.bytes, made.size), NULL, NULL, &table));
        CU_ASSERT(esf_table_rows(table) == 2 && esf_matrix_cell(&table->cells, 1, 0) == -3);
        esf_table_free(table);
    }
}

TEST_MAIN(TEST(headers_are_read_as_numpy_reads_them), TEST(npy_in_every_type_and_order),
          TEST(idx_in_every_type), TEST(false_and_foreign_headers_are_refused))
