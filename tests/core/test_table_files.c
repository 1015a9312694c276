/* Several files as one data set. */
#include "core/base/numbers.h"
#include "core/data/table.h"
#include "tests/support/fcs_file.h"
#include "tests/support/harness.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONG_ROWS = 300000,
    DRAWN_ROWS = 900
};

static const char *const paths[] = {"a.csv", "./b.txt", "c.fcs"};

static void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    REQUIRE(file != NULL);
    fputs(text, file);
    fclose(file);
}

static void write_three_formats(void) {
    write_text(paths[0], "CD4,CD8,kind\n1,20,1.10\n\n2,21,cat\n");
    write_text(paths[1], "kind;cd8;CD4\n007;22,5;3\n");
    const float events[] = {923, 0, 904, 924, 1, 905};
    FILE *file = fopen(paths[2], "w");
    REQUIRE(file != NULL);
    test_write_fcs(
        &(test_fcs){
            .keywords =
                "$DATATYPE/F/$BYTEORD/1,2,3,4/$PAR/3/$P1N/A/$P1S/CD8/$P2N/Time/$P3N/B/$P3S/CD4/",
            .events = events,
            .bytes = sizeof events},
        file);
    fclose(file);
}

static void columns_are_matched_by_name(void) {
    write_three_formats();
    esf_table *table = NULL;
    const char *const kind[] = {"kind"};
    REQUIRE_OK(esf_table_read_files(
        paths, 3, &(esf_read_options){.verbatim = kind, .verbatim_count = 1}, NULL, &table));
    REQUIRE(esf_table_rows(table) == 5 && esf_table_columns(table) == 4);
    static const double expected[][2] = {{1, 20}, {2, 21}, {3, 22.5}, {904, 923}, {905, 924}};
    for (size_t i = 0; i < 10; i++)
        CU_ASSERT_EQUAL(esf_matrix_cell(&table->cells, i / 2, i % 2), expected[i / 2][i % 2]);
    CU_ASSERT_STRING_EQUAL(esf_table_spelling(table, 0, 2), "1.10");
    CU_ASSERT_STRING_EQUAL(esf_table_spelling(table, 1, 2), "cat");
    CU_ASSERT_STRING_EQUAL(esf_table_spelling(table, 2, 2), "007");
    const esf_data_file *files = NULL;
    REQUIRE(esf_table_files(table, &files) == 3);
    CU_ASSERT(strcmp(files[1].name, "b.txt") == 0 && files[2].first == 3 && files[2].rows == 2);
    double numbers[5];
    EXPECT_ERROR(esf_table_numbers(table, 2, 0, 5, numbers), ESF_ERROR_INPUT, "a.csv, line 4");
    esf_dataset *dataset = NULL;
    EXPECT_ERROR(esf_dataset_from_table(
                     table, &(esf_dataset_options){.categorical = kind, .categorical_count = 1},
                     NULL, &dataset),
                 ESF_ERROR_INPUT, "c.fcs has no column 'kind'");
    esf_table_free(table);
}

static void batches_are_labelled_and_counted(void) {
    write_three_formats();
    esf_table *table = NULL;
    esf_dataset *dataset = NULL;
    esf_model *model = NULL;
    REQUIRE_OK(esf_table_read_files(paths, 3, NULL, NULL, &table));
    REQUIRE_OK(esf_dataset_from_table(
        table, &(esf_dataset_options){.ignore = (const char *[]){"kind"}, .ignore_count = 1}, NULL,
        &dataset));
    esf_compete_options options = esf_compete_defaults();
    options.units = 2;
    REQUIRE_OK(esf_compete(dataset, &options, NULL, &model));
    esf_dataset_free(dataset);
    esf_table_free(table);
    esf_reader *reader = NULL;
    esf_file_counts *counts = NULL;
    REQUIRE_OK(esf_reader_open_files(paths, 3, NULL, NULL, &reader));
    REQUIRE_OK(esf_file_counts_create(model, 3, &counts));
    while (esf_reader_next(reader, &table) == ESF_OK && table) {
        uint32_t units[2];
        int32_t classes[2];
        const esf_labels labels = {
            .unit = units,
            .class_index = esf_model_outputs(model) & ESF_OUTPUT_CLASS ? classes : NULL};
        REQUIRE_OK(esf_dataset_from_table_scaled(table, esf_model_scaling(model), NULL, &dataset));
        REQUIRE_OK(esf_predict(model, dataset, 0, esf_table_rows(table), NULL, &labels));
        REQUIRE_OK(esf_file_counts_add(counts, table, 0, esf_table_rows(table), &labels));
        esf_dataset_free(dataset);
        esf_table_free(table);
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    REQUIRE_OK(esf_file_counts_write(counts, stream));
    fclose(stream);
    const uint64_t *rows = NULL;
    REQUIRE(esf_file_counts_of(counts, 0, NULL, &rows) == 2);
    CU_ASSERT_STRING_EQUAL(text, rows[0] ? "sample,0,1\na.csv,2,0\nb.txt,1,0\nc.fcs,0,2\n"
                                         : "sample,0,1\na.csv,0,2\nb.txt,0,1\nc.fcs,2,0\n");
    free(text);
    esf_file_counts_free(counts);
    esf_reader_close(reader);
    esf_model_free(model);
}

static void many_rows_are_drawn_evenly_and_alike_on_any_threads(void) {
    for (size_t i = 0, row = 0; i < 2; i++) {
        FILE *file = fopen(paths[i], "w");
        REQUIRE(file != NULL);
        for (; row < (i ? LONG_ROWS : 2 * LONG_ROWS / 3); row++)
            fprintf(file, "%zu.5,word%zu\n", row, row);
        fclose(file);
    }
    esf_table *tables[2] = {NULL};
    for (size_t i = 0; i < 2; i++)
        REQUIRE_OK(esf_table_read_files(paths, 2, &(esf_read_options){.training_rows = DRAWN_ROWS},
                                        &(esf_context){.threads = 1 + 2 * i}, &tables[i]));
    REQUIRE(esf_table_rows(tables[0]) == DRAWN_ROWS);
    CU_ASSERT(tables[0]->files[1].rows == DRAWN_ROWS / 3 &&
              tables[0]->files[1].all_rows == LONG_ROWS / 3);
    for (size_t i = 0; i < DRAWN_ROWS; i++) {
        const size_t row = (size_t)esf_matrix_cell(&tables[0]->cells, i, 0);
        CU_ASSERT(row + 1 >= i * LONG_ROWS / DRAWN_ROWS && row <= (i + 1) * LONG_ROWS / DRAWN_ROWS);
        CU_ASSERT_EQUAL(strtoul(esf_table_spelling(tables[1], i, 1) + strlen("word"), NULL, 10),
                        row);
    }
    esf_table_free(tables[0]);
    esf_table_free(tables[1]);
}

static void wrong_lists_are_refused(void) {
    write_three_formats();
    static const char *const cases[][3] = {
        {"a.csv", "a.csv", "given twice"}, {"a.csv", "-", "is a stream"}, {"a.csv", NULL, "NULL"}};
    esf_table *table = NULL;
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++)
        EXPECT_ERROR(esf_table_read_files(cases[i], 2, NULL, NULL, &table), ESF_ERROR_ARGUMENT,
                     cases[i][2]);
    EXPECT_ERROR(esf_table_read_files(paths, 0, NULL, NULL, &table), ESF_ERROR_ARGUMENT, "no file");
}

TEST_MAIN(TEST(columns_are_matched_by_name), TEST(batches_are_labelled_and_counted),
          TEST(many_rows_are_drawn_evenly_and_alike_on_any_threads), TEST(wrong_lists_are_refused))
