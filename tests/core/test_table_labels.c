/* Labels keep their spelling and find their rows; quantities are not taken for labels. */
#include "core/base/numbers.h"
#include "core/data/quantity.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#include <string.h>

enum {
    TEXT_BYTES = 256,
    LONG_ROWS = 50000
};

static const char *const kind[] = {"kind", "absent"};
static const esf_read_options verbatim = {.verbatim = kind, .verbatim_count = 2, .missing = "-9"};

/* Each row's class, or ? for none. Frees the table. */
static void expect_classes(esf_table *table, size_t column, size_t count, const char *expected) {
    esf_categories labels;
    REQUIRE_OK(esf_table_categories(table, column, &labels));
    char found[TEXT_BYTES], *at = found;
    for (size_t row = 0; row < labels.rows; row++)
        at += sprintf(at, "%s%s", row ? " " : "",
                      labels.class_of_row[row] == ESF_NO_CLASS
                          ? "?"
                          : labels.names[labels.class_of_row[row]]);
    if (strcmp(found, expected) != 0)
        printf("\n%s, not %s\n", found, expected);
    CU_ASSERT_STRING_EQUAL(found, expected);
    CU_ASSERT_EQUAL(labels.classes, count);
    esf_categories_free(&labels);
    esf_table_free(table);
}

static void labels_keep_their_spelling(void) {
    static const struct {
        const char *rows, *expected;
        size_t classes;
    } cases[] = {{"1,1.1\n1,1.10\n1,007\n1,7\n1,1.1\n", "1.1 1.10 007 7 1.1", 4},
                 {"1,2.0\n1,2\n1,-9.0\n1,NA\n1,\n", "2.0 2.0 ? ? ?", 1},
                 {"1,1.000000e+00\n1,1E3\n", "1 1E3", 2},
                 {"1,12345678901234567890\n1,12345678901234567891\n",
                  "12345678901234567890 12345678901234567891", 2},
                 {"1,EU\n1,NA\n1,AS\n1,\n", "EU NA AS ?", 3},
                 {"1,EMEA\n1,NA\n1,APAC\n", "EMEA NA APAC", 3},
                 {"1,Fe\n1,Na\n1,NA\n", "Fe Na ?", 2},
                 {"1,\"north\"\n1,\"NA\"\n1,NA\n", "north NA ?", 2},
                 {"\"1\",\"male\"\n\"1\",\"NA\"\n", "male ?", 1},
                 {"1,MALE\n1,NA\n1,FEMALE\n", "MALE ? FEMALE", 2},
                 {"1,YES\n1,NA\n1,NO\n", "YES ? NO", 2}};
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++) {
        char text[TEXT_BYTES];
        sprintf(text, "a,Kind\n%s", cases[i].rows);
        esf_table *table = NULL;
        REQUIRE_OK(esf_table_read(test_file(text), &verbatim, NULL, &table));
        expect_classes(table, 1, cases[i].classes, cases[i].expected);
    }
    esf_table *table = NULL;
    REQUIRE_OK(esf_table_read_labels(test_file("code\n1.1\n1.10\n007\n"), 3, NULL, NULL, &table));
    expect_classes(table, 0, 3, "1.1 1.10 007");
}

static void spellings_stay_with_their_rows_in_a_long_file(void) {
    FILE *file = fopen("long", "w");
    REQUIRE(file != NULL);
    fputs("a,kind,note\n", file);
    for (size_t i = 0; i < LONG_ROWS; i++)
        fprintf(file, "1.5,%0*zu,\"two\nlines\"\n", (int)(i % 3 + 1), (size_t)5);
    fclose(file);
    esf_table *table = NULL;
    esf_categories labels;
    REQUIRE_OK(esf_table_read("long", &verbatim, NULL, &table));
    REQUIRE_OK(esf_table_categories(table, 1, &labels));
    size_t right = 0;
    for (size_t i = 0; i < labels.rows; i++)
        right += strlen(labels.names[labels.class_of_row[i]]) == i % 3 + 1;
    CU_ASSERT_EQUAL(right, LONG_ROWS);
    esf_categories_free(&labels);
    esf_table_free(table);
}

static void esom_classes_are_matched_by_key(void) {
    esf_table *data = NULL, *table = NULL;
    REQUIRE_OK(
        esf_table_read(test_file("%3\n%2\n%9 1\n%Key a\n30 1\n10 2\n20 4\n"), NULL, NULL, &data));
    const char *classes =
        "# made by hand\n% 2\n% 1\tsea lion\t255\t0\t0\n% 2\tcat\t0\t0\t9\n10\t1\n30\t2\n";
    REQUIRE_OK(esf_table_read_labels_of(test_file(classes), data, NULL, NULL, &table));
    expect_classes(table, 0, 2, "2 1 ?");
    REQUIRE_OK(esf_table_read_labels(test_file("%2\n10 1\n30 2\n"), 2, NULL, NULL, &table));
    expect_classes(table, 0, 2, "1 2");
    EXPECT_ERROR(esf_table_read_labels_of(test_file("%2\n1 1\n2 2\n"), data, NULL, NULL, &table),
                 ESF_ERROR_INPUT, "none of the keys");
    EXPECT_ERROR(esf_table_read_labels_of(test_file("%2\n10 1\n10 2\n"), data, NULL, NULL, &table),
                 ESF_ERROR_INPUT, "twice");
    esf_table_free(data);
}

static void quantities_are_told_from_codes(void) {
    static const char *const quantities[] = {
        "3 kg",  "3kg",    "2.5m", "1 200 kg", "45m2",     "8GB",  "90km/h", "12%",
        "(0.5)", "1,200-", "$3",   "5 \u20ac", "EUR 3.20", "<0.5", ">= 90",  "\u22643 kg"};
    static const char *const codes[] = {"1A",         "3D",    "4WD", "2b",    "5th",
                                        "2024-01-02", "12:30", "3/4", "7x7x7", "kg"};
    esf_quantity found;
    for (size_t i = 0; i < ESF_COUNT_OF(quantities); i++)
        CU_ASSERT(esf_read_quantity(quantities[i], &found));
    for (size_t i = 0; i < ESF_COUNT_OF(codes); i++)
        CU_ASSERT(!esf_read_quantity(codes[i], &found));
}

TEST_MAIN(TEST(labels_keep_their_spelling), TEST(spellings_stay_with_their_rows_in_a_long_file),
          TEST(esom_classes_are_matched_by_key), TEST(quantities_are_told_from_codes))
