/* From a file's bytes to its text: gzip, encodings, and stopping on the way. */
#include "core/base/numbers.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#include <string.h>

enum {
    FILE_BYTES = 1 << 18,
    PADDING_BYTES = 70000 /* more than is read at once */
};

static size_t add_member(char *bytes, size_t size, const char *text) {
    FILE *file = fopen(test_gzip_file(text, strlen(text)), "r");
    REQUIRE(file != NULL);
    size += fread(bytes + size, 1, FILE_BYTES - size, file);
    fclose(file);
    return size;
}

/* 0 if the file is refused. */
static size_t rows_of(const char *bytes, size_t size) {
    esf_table *table = NULL;
    const esf_status status = esf_table_read(test_binary_file(bytes, size), NULL, NULL, &table);
    CU_ASSERT(status == ESF_OK || status == ESF_ERROR_INPUT);
    const size_t rows = table ? esf_table_rows(table) : 0;
    esf_table_free(table);
    return rows;
}

static void padding_hides_no_member(void) {
    char *bytes = TEST_NEW(char, FILE_BYTES);
    const size_t first = add_member(bytes, 0, "1,7\n3,4\n");
    const size_t size = add_member(bytes, first + PADDING_BYTES, "5,6\n");
    CU_ASSERT_EQUAL(rows_of(bytes, size), 3);
    CU_ASSERT_EQUAL(rows_of(bytes, size + PADDING_BYTES), 3);
}

static void no_damage_to_a_later_member_loses_rows(void) {
    char *bytes = TEST_NEW(char, FILE_BYTES);
    const size_t first = add_member(bytes, 0, "1,7\n3,4\n"),
                 size = add_member(bytes, first, "5,6\n");
    for (size_t at = first; at < size; at++) {
        CU_ASSERT_EQUAL(rows_of(bytes, at), at == first ? 2 : 0);
        const char sound = bytes[at];
        bytes[at] = 0;
        const size_t rows = rows_of(bytes, size);
        CU_ASSERT(rows == 0 || rows == 3);
        bytes[at] = sound;
    }
}

static void the_last_letter_survives_decoding(void) {
    static const char *const cases[][3] = {{"windows-1258", "1,Hue", "Hue"},
                                           {"windows-1255", "1,\xe0\xe1", "\u05d0\u05d1"}};
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++) {
        esf_table *table = NULL;
        esf_categories labels;
        REQUIRE_OK(esf_table_read(test_file(cases[i][1]),
                                  &(esf_read_options){.encoding = cases[i][0]}, NULL, &table));
        REQUIRE_OK(esf_table_categories(table, 1, &labels));
        CU_ASSERT_STRING_EQUAL(labels.names[0], cases[i][2]);
        esf_categories_free(&labels);
        esf_table_free(table);
    }
}

static bool cancel(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user, (void)total;
    return strcmp(phase, "read") != 0 || done == 0;
}

static void reading_can_be_cancelled(void) {
    static const char idx[] = {0, 0, 8, 1, 0, 0, 0, 2, 5, 6};
    const esf_context context = {.progress = cancel};
    esf_table *table = NULL;
    CU_ASSERT_EQUAL(esf_table_read(test_file("1,2\n"), NULL, &context, &table),
                    ESF_ERROR_CANCELLED);
    CU_ASSERT_EQUAL(esf_table_read(test_gzip_file(idx, sizeof idx), NULL, &context, &table),
                    ESF_ERROR_CANCELLED);
    CU_ASSERT_PTR_NULL(table);
}

TEST_MAIN(TEST(padding_hides_no_member), TEST(no_damage_to_a_later_member_loses_rows),
          TEST(the_last_letter_survives_decoding), TEST(reading_can_be_cancelled))
