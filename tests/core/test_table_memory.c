/* Tables over the caller's memory, and row weights. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    ROWS = 700,
    COLUMNS = 3,
    MOST_REPEATS = 4
};

static const float *rows_of(const esf_dataset *dataset) {
    const size_t n = esf_dataset_rows(dataset);
    return esf_dataset_block(dataset, 0, n, TEST_NEW(float, n *esf_dataset_columns(dataset)));
}

/* Frees the second table. */
static void expect_same_dataset(const esf_table *wanted, esf_table *table) {
    esf_dataset *left, *right;
    REQUIRE_OK(esf_dataset_from_table(wanted, NULL, NULL, &left));
    REQUIRE_OK(esf_dataset_from_table(table, NULL, NULL, &right));
    const size_t n = esf_dataset_rows(left), d = esf_dataset_columns(left);
    REQUIRE(esf_dataset_rows(right) == n && esf_dataset_columns(right) == d);
    CU_ASSERT(memcmp((const void *)rows_of(left), rows_of(right), n * d * sizeof(float)) == 0);
    for (size_t j = 0; j < d; j++) {
        const esf_scaling *a = esf_dataset_scaling(left), *b = esf_dataset_scaling(right);
        CU_ASSERT_STRING_EQUAL(a->names[j], b->names[j]);
        CU_ASSERT(a->offset[j] == b->offset[j] && a->factor[j] == b->factor[j]);
    }
    esf_dataset_free(left);
    esf_dataset_free(right);
    esf_table_free(table);
}

static void any_strides_give_the_dataset_of_the_file(void) {
    static const char *const names[] = {"stamp", "b", "c"};
    const size_t line_bytes = 100;
    esf_random random = esf_random_stream(1, "strides", 0);
    double *values = TEST_NEW(double, (size_t)ROWS *COLUMNS);
    char *text = TEST_NEW(char, ROWS *line_bytes), *at = stpcpy(text, "stamp,b,c\n");
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++) {
        values[i] = i == 7 ? NAN : esf_random_normal(&random) + (i % COLUMNS ? 0 : 1.7e12);
        at += sprintf(at, "%.17g%c", values[i], (i + 1) % COLUMNS ? ',' : '\n');
    }
    esf_table *file, *table;
    REQUIRE_OK(esf_table_read(test_file(text), NULL, NULL, &file));
    static const ptrdiff_t strides[][2] = {{24, 8}, {8, 8L * ROWS}, {59, 17}, {-24, 8}, {24, -8}};
    for (size_t s = 0; s < ESF_COUNT_OF(strides); s++) {
        char *cells = TEST_NEW(char, 2 * line_bytes * ROWS) + line_bytes * ROWS;
        for (ptrdiff_t i = 0; i < ROWS; i++)
            for (ptrdiff_t j = 0; j < COLUMNS; j++)
                memcpy(cells + i * strides[s][0] + j * strides[s][1], &values[i * COLUMNS + j], 8);
        const esf_array array = {cells,         ESF_CELL_F64,  ROWS,  COLUMNS,
                                 strides[s][0], strides[s][1], false, names};
        REQUIRE_OK(esf_table_from_array(&array, &table));
        expect_same_dataset(file, table);
    }
    esf_table_free(file);
}

static void a_frame_gives_the_table_of_the_file(void) {
    const esf_column columns[] = {
        {"real", (double[]){1.5, -NAN, 3, 4}, .type = ESF_CELL_F64, .stride = 8},
        {"r", (int[]){7, 8, INT_MIN, 1}, .type = ESF_CELL_I32, .stride = 4, .has_fill = true,
         .fill = INT_MIN},
        {"masked", (int64_t[]){5, 6, 9, 2}, .type = ESF_CELL_I64, .stride = 8,
         .mask = (uint8_t[]){1, 0, 0, 0}},
        {"arrow", (float[]){2, 0, 1, 8}, .type = ESF_CELL_F32, .stride = 4,
         .validity = (uint8_t[]){0x40, 0x03}, .first_bit = 6},
        {"kind", (int[]){2, 1, INT_MIN, 2}, .type = ESF_CELL_I32, .stride = 4,
         .kind = ESF_COLUMN_CODES, .levels = (const char *[]){"oak", "elm", "unused"},
         .level_count = 3, .first_code = 1},
        {"flag", (bool[]){true, false, true, true}, .type = ESF_CELL_U8, .stride = 1,
         .kind = ESF_COLUMN_BOOLEAN}};
    esf_table *file, *table;
    REQUIRE_OK(esf_table_read(test_file("real,r,masked,arrow,kind,flag\n1.5,7,,2,elm,TRUE\n"
                                        ",8,6,,oak,FALSE\n3,,9,1,,TRUE\n4,1,2,8,elm,TRUE\n"),
                              NULL, NULL, &file));
    REQUIRE_OK(esf_table_from_columns(columns, ESF_COUNT_OF(columns), 4, &table));
    for (size_t j = 0; j < ESF_COUNT_OF(columns); j++) {
        esf_categories wanted, found;
        REQUIRE_OK(esf_table_categories(file, j, &wanted));
        REQUIRE_OK(esf_table_categories(table, j, &found));
        CU_ASSERT_EQUAL(esf_table_column_is_text(table, j), esf_table_column_is_text(file, j));
        REQUIRE(found.classes == wanted.classes);
        CU_ASSERT(memcmp(found.class_of_row, wanted.class_of_row, 4 * sizeof(int32_t)) == 0);
        for (size_t i = 0; i < found.classes; i++)
            CU_ASSERT_STRING_EQUAL(found.names[i], wanted.names[i]);
        esf_categories_free(&wanted);
        esf_categories_free(&found);
    }
    expect_same_dataset(file, table);
    esf_table_free(file);
}

static void declared_missing_cells_count_in_memory(void) {
    const esf_column columns[] = {{"float", (float[]){-99.9F, 1, 2}, 4, .type = ESF_CELL_F32},
                                  {"whole", (int[]){0, 1, 2}, 4, .type = ESF_CELL_I32},
                                  {"kind", (int[]){0, 1, 2}, 4, ESF_CELL_I32, ESF_COLUMN_CODES,
                                   (const char *[]){"?", "a", "b"}, .level_count = 3}};
    esf_table *table;
    esf_dataset *dataset;
    REQUIRE_OK(esf_table_from_columns(columns, 3, 3, &table));
    REQUIRE_OK(esf_table_set_missing(table, (const char *[]){"-99.9", "0", "?"}, 3));
    const esf_dataset_options options = {.categorical = (const char *[]){"kind"},
                                         .categorical_count = 1};
    REQUIRE_OK(esf_dataset_from_table(table, &options, NULL, &dataset));
    CU_ASSERT_EQUAL(esf_dataset_columns(dataset), 4);
    CU_ASSERT(esf_dataset_empty_rows(dataset) == 1 && esf_dataset_incomplete_rows(dataset) == 1);
    CU_ASSERT_EQUAL(esf_dataset_scaling(dataset)->reading->more_missing_count, 3);
    esf_dataset_free(dataset);
    esf_table_free(table);
}

static esf_table *table_of(const float *rows, size_t n) {
    esf_table *table;
    REQUIRE_OK(
        esf_table_from_array(&(esf_array){rows, ESF_CELL_F32, n, COLUMNS, sizeof(float[COLUMNS]),
                                          .column_stride = sizeof(float)},
                             &table));
    return table;
}

static void weights_scale_as_repeated_rows_do(void) {
    esf_random random = esf_random_stream(1, "weights", 0);
    float *rows = test_blobs(1, ROWS, COLUMNS, 3, 4);
    float *repeated = TEST_NEW(float, (size_t)ROWS *COLUMNS *MOST_REPEATS);
    double *weights = TEST_NEW(double, ROWS);
    size_t n = 0;
    for (size_t i = 0; i < ROWS; i++) {
        weights[i] = (double)esf_random_below(&random, MOST_REPEATS);
        rows[i * COLUMNS] = i % 9 ? rows[i * COLUMNS] : NAN;
        rows[i * COLUMNS + 1] *= weights[i] > 0 ? 1 : 1000;
        for (size_t copy = 0; copy < (size_t)weights[i]; copy++)
            memcpy(repeated + n++ * COLUMNS, rows + i * COLUMNS, sizeof(float[COLUMNS]));
    }
    esf_table *table = table_of(rows, ROWS);
    for (esf_scale scale = ESF_SCALE_AUTO; scale <= ESF_SCALE_UNIT; scale++) {
        esf_dataset *weighted, *plain;
        const esf_dataset_options options = {.scale = scale, .weights = weights};
        REQUIRE_OK(esf_dataset_from_table(table, &options, NULL, &weighted));
        REQUIRE_OK(esf_dataset_from_floats(repeated, n, COLUMNS, scale, NULL, &plain));
        const esf_scaling *found = esf_dataset_scaling(weighted),
                          *wanted = esf_dataset_scaling(plain);
        CU_ASSERT_EQUAL(found->scale, wanted->scale);
        for (size_t j = 0; j < COLUMNS; j++) {
            CU_ASSERT_DOUBLE_EQUAL(found->offset[j], wanted->offset[j], 1e-12);
            CU_ASSERT_DOUBLE_EQUAL(found->factor[j], wanted->factor[j], 1e-12);
        }
        CU_ASSERT(esf_dataset_weights(weighted)[1] == weights[1] && !esf_dataset_weights(plain));
        CU_ASSERT_EQUAL(esf_dataset_empty_rows(weighted), 0);
        esf_dataset_free(weighted);
        esf_dataset_free(plain);
    }
    esf_table_free(table);
}

static void bad_weights_are_refused(void) {
    static const char *const cases[][2] = {
        {"a,w\n1,2\n3,-1\n", "line 3, column 2 (w): the weight is negative"},
        {"a,w\n1,\n3,1\n", "line 2, column 2 (w): the weight is missing"},
        {"a,w\n1,2\n3,inf\n", "infinite"},
        {"a,w\n1,2\n3,heavy\n4,1\n", "'heavy' is not a number"},
        {"a,w\n1,0\n3,0\n", "all the weights are zero"},
        {"a,b\n1,0\n3,0\n", "no column 'w'"}};
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++) {
        esf_table *table;
        esf_dataset *dataset;
        REQUIRE_OK(esf_table_read(test_file(cases[i][0]), NULL, NULL, &table));
        EXPECT_ERROR(esf_dataset_from_table(table, &(esf_dataset_options){.weight_column = "w"},
                                            NULL, &dataset),
                     ESF_ERROR_INPUT, cases[i][1]);
        esf_table_free(table);
    }
}

static void null_gives_a_status_or_nothing(void) {
    const float row[COLUMNS] = {1, 2, 3};
    esf_table *table = table_of(row, 1), *other;
    esf_dataset *dataset;
    esf_categories categories;
    size_t column;
    const esf_status statuses[] = {
        esf_table_from_array(NULL, &other),
        esf_table_from_array(&(esf_array){.rows = 1, .columns = 1}, &other),
        esf_table_from_columns(NULL, 1, 1, &other),
        esf_table_from_columns(&(esf_column){.cells = row}, 1, 1, NULL),
        esf_table_from_columns(
            &(esf_column){.cells = row, .kind = ESF_COLUMN_CODES, .level_count = 1}, 1, 1, &other),
        esf_table_find_column(NULL, "x1", &column),
        esf_table_find_column(table, NULL, &column),
        esf_table_numbers(table, 0, 0, 1, NULL),
        esf_table_categories(NULL, 0, &categories),
        esf_table_categories(table, 0, NULL),
        esf_scale_from_name(NULL, NULL),
        esf_dataset_from_table(NULL, NULL, NULL, &dataset),
        esf_dataset_from_table(table, NULL, NULL, NULL),
        esf_dataset_from_table(table, &(esf_dataset_options){.ignore_count = 1}, NULL, &dataset),
        esf_dataset_from_table_scaled(table, NULL, NULL, &dataset),
        esf_dataset_from_floats(row, 1, 1, ESF_SCALE_AUTO, NULL, NULL),
        esf_dataset_from_floats_scaled(row, 1, &(esf_scaling){.columns = 1}, NULL, &dataset)};
    for (size_t i = 0; i < ESF_COUNT_OF(statuses); i++)
        CU_ASSERT_EQUAL(statuses[i], ESF_ERROR_ARGUMENT);
    CU_ASSERT(!esf_table_rows(NULL) && !esf_table_column_name(NULL, 0) &&
              !esf_table_column_is_text(NULL, 0));
    CU_ASSERT(!esf_dataset_rows(NULL) && !esf_dataset_scaling(NULL) &&
              !esf_dataset_left_out(NULL, NULL));
    CU_ASSERT_PTR_NULL(esf_dataset_block(NULL, 0, 1, NULL));
    esf_table_free(table);
}

TEST_MAIN(TEST(any_strides_give_the_dataset_of_the_file), TEST(a_frame_gives_the_table_of_the_file),
          TEST(weights_scale_as_repeated_rows_do), TEST(bad_weights_are_refused),
          TEST(declared_missing_cells_count_in_memory), TEST(null_gives_a_status_or_nothing))
