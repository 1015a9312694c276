/* Flags, rounding, repeated rows and missing cells, none of which may invent a class. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "tests/support/clustering.h"

#include <math.h>
#include <string.h>

static void yes_and_no_columns_make_no_classes(void) {
    const size_t n = 600, d = 20;
    float *rows = test_blobs(16, n, d, 1, 0);
    for (size_t cell = 0; cell < n * d; cell++)
        rows[cell] = (rows[cell] > 1.2F) != (cell / d % 2 == cell % 2) ? 1 : 0;
    test_expect_classes(rows, n, d, 2, 0.97);
}

static void rounding_makes_no_classes(void) {
    float *rows = test_blobs_in_line(6, 4000, 2, 2, 8);
    for (size_t cell = 0; cell < 8000; cell++)
        rows[cell] = roundf(rows[cell]);
    test_expect_classes(rows, 4000, 2, 2, 0.99);
}

static void repeated_rows_make_no_classes(void) {
    const size_t distinct = 300;
    float *rows = test_blobs_in_line(7, 10 * distinct, 2, 2, 8);
    for (size_t cell = 2 * distinct; cell < 20 * distinct; cell++)
        rows[cell] = rows[cell - 2 * distinct];
    test_expect_classes(rows, 10 * distinct, 2, 2, 0.99);
}

static void repeats_of_rounded_rows_make_no_classes(void) {
    const size_t distinct = 300, d = 4;
    float *rows = test_blobs_in_line(7, 10 * distinct, d, 2, 8);
    for (size_t cell = 0; cell < 10 * distinct * d; cell++)
        rows[cell] = cell < distinct * d ? roundf(10 * rows[cell]) : rows[cell - distinct * d];
    test_expect_classes(rows, 10 * distinct, d, 2, 0.99);
}

static void missing_cells_make_no_classes(void) {
    float *rows = test_blobs(8, 1500, 6, 3, 6);
    esf_random random = esf_random_stream(8, "missing", 0);
    for (size_t cell = 0; cell < 9000; cell++)
        rows[cell] = esf_random_uniform(&random) < 0.2 ? NAN : rows[cell];
    test_expect_classes(rows, 1500, 6, 3, 0.97);
}

static void coin_flips_make_no_classes(void) {
    const size_t n = 1500, d = 4;
    float *rows = test_blobs_in_line(29, n, d, 3, 10);
    for (size_t cell = 0; cell < n * d; cell++)
        rows[cell] = cell % d < 2 ? rows[cell] : rows[cell] > 0 ? 12 : 0;
    test_expect_classes(rows, n, d, 3, 0.97);
}

static void logged_counts_are_one_class(void) {
    float *rows = test_blobs(30, 3000, 2, 1, 0);
    for (size_t cell = 0; cell < 6000; cell++)
        rows[cell] = (float)esf_log(1 + round((2.2 + rows[cell] / 2) * (2.2 + rows[cell] / 2)));
    test_expect_classes(rows, 3000, 2, 1, 1);
}

static void a_mostly_rounded_column_makes_no_classes(void) {
    float *rows = test_blobs_in_line(31, 4000, 2, 2, 10);
    for (size_t i = 0; i < 4000; i++)
        rows[2 * i + 1] = i % 51 ? roundf(rows[2 * i + 1]) : roundf(10 * rows[2 * i + 1]) / 10;
    test_expect_classes(rows, 4000, 2, 2, 0.99);
}

static void a_pile_is_a_class_only_if_it_lies_apart(void) {
    const size_t n = 1800;
    float *rows = test_blobs_in_line(32, n, 2, 3, 12);
    for (size_t i = 900; i < n; i += 3)
        memcpy(rows + 2 * i, rows + 2 * (i % 12), 2 * sizeof *rows);
    for (size_t i = 2; i < n; i += 3)
        rows[2 * i] = rows[2 * i + 1] = 30;
    test_expect_classes(rows, n, 2, 3, 1);
}

static void rows_with_many_gaps_make_no_classes(void) {
    const size_t n = 2000, d = 4;
    float *rows = test_blobs(33, n, d, 1, 0);
    esf_random random = esf_random_stream(33, "missing", 0);
    for (size_t cell = 0; cell < n * d; cell++)
        rows[cell] = cell % d != cell / d / 4 % d && esf_random_uniform(&random) < 0.5
                         ? NAN
                         : rows[cell] + (float)(10 * ((cell / d + cell % d) % 4));
    test_expect_classes(rows, n, d, 4, 0.99);
}

static void repeats_of_grades_and_flags_make_no_classes(void) {
    const size_t distinct = 200, columns[] = {16, 100};
    for (size_t i = 0; i < ESF_COUNT_OF(columns); i++) {
        const size_t d = columns[i], n = 5 * distinct;
        float *rows = test_blobs(34, n, d, 2, 2);
        for (size_t cell = 0; cell < n * d; cell++)
            rows[cell] = cell < distinct * d ? roundf(rows[cell]) : rows[cell - distinct * d];
        test_expect_classes(rows, n, d, 2, 1);
    }
}

static void a_few_patterns_of_flags_are_classes(void) {
    const size_t n = 300, columns[] = {9, 30, 90};
    for (size_t i = 0; i < ESF_COUNT_OF(columns); i++) {
        const size_t d = columns[i];
        float *rows = TEST_NEW(float, n *d);
        for (size_t cell = 0; cell < n * d; cell++)
            rows[cell] = cell / d % 3 == cell % 3 ? 1 : 0;
        test_expect_classes(rows, n, d, 3, 1);
    }
}

TEST_MAIN(TEST(repeats_of_grades_and_flags_make_no_classes),
          TEST(a_few_patterns_of_flags_are_classes), TEST(yes_and_no_columns_make_no_classes),
          TEST(rounding_makes_no_classes), TEST(repeated_rows_make_no_classes),
          TEST(repeats_of_rounded_rows_make_no_classes), TEST(missing_cells_make_no_classes),
          TEST(coin_flips_make_no_classes), TEST(logged_counts_are_one_class),
          TEST(a_mostly_rounded_column_makes_no_classes),
          TEST(a_pile_is_a_class_only_if_it_lies_apart), TEST(rows_with_many_gaps_make_no_classes))
