#include "tests/fuzz/checks.h"

#include "core/data/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const esf_context one_thread = {.isa = ESF_ISA_SCALAR, .threads = 1};

void broken(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: %s is false; last error: %s\n", file, line, condition,
            esf_last_error());
    abort();
}

bool accepted(esf_status status) {
    CHECK(status != ESF_ERROR_MEMORY && status != ESF_ERROR_IO);
    CHECK(status == ESF_OK || esf_last_error()[0]);
    return status == ESF_OK;
}

const char *as_file(const void *start, size_t start_size, const void *bytes, size_t size) {
    static int descriptor = -1;
    static char path[sizeof "/proc/self/fd/2147483647"];
    if (descriptor < 0) {
        descriptor = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    CHECK(ftruncate(descriptor, (off_t)(start_size + size)) == 0);
    CHECK(pwrite(descriptor, start, start_size, 0) == (ssize_t)start_size);
    CHECK(pwrite(descriptor, bytes, size, (off_t)start_size) == (ssize_t)size);
    return path;
}

static bool same_cell(const esf_table *whole, const esf_table *batch, size_t first, size_t row,
                      size_t column) {
    const double a = esf_matrix_cell(&whole->cells, first + row, column);
    const double b = esf_matrix_cell(&batch->cells, row, column);
    const char *word_a = esf_table_spelling(whole, first + row, column);
    const char *word_b = esf_table_spelling(batch, row, column);
    if (word_a || word_b)
        return word_a && word_b && strcmp(word_a, word_b) == 0;
    return a == b || (isnan(a) && isnan(b));
}

static void check_batches(const char *path, const esf_read_options *options,
                          const esf_table *whole) {
    esf_reader *reader = NULL;
    CHECK(esf_reader_open(path, options, &one_thread, &reader) == ESF_OK);
    size_t rows = 0;
    for (;;) {
        esf_table *batch = NULL;
        CHECK(esf_reader_next(reader, &batch) == ESF_OK);
        if (!batch)
            break;
        CHECK(esf_table_columns(batch) == esf_table_columns(whole));
        CHECK(rows + esf_table_rows(batch) <= esf_table_rows(whole));
        for (size_t i = 0; i < esf_table_rows(batch); i++)
            for (size_t j = 0; j < esf_table_columns(batch); j++)
                CHECK(same_cell(whole, batch, rows, i, j));
        rows += esf_table_rows(batch);
        esf_table_free(batch);
    }
    CHECK(rows == esf_table_rows(whole));
    esf_reader_close(reader);
}

static void check_names_find_their_columns(const esf_table *table) {
    for (size_t j = 0; j < esf_table_columns(table); j++) {
        size_t found = 0;
        CHECK(esf_table_find_column(table, esf_table_column_name(table, j), &found) == ESF_OK);
        CHECK(found == j);
    }
}

static void check_categories(const esf_table *table, size_t column) {
    esf_categories labels;
    if (!accepted(esf_table_categories(table, column, &labels)))
        return;
    for (size_t i = 0; i < labels.rows; i++)
        CHECK(labels.class_of_row[i] >= ESF_NO_CLASS &&
              labels.class_of_row[i] < (int32_t)labels.classes);
    esf_categories_free(&labels);
}

/* A scaled cell is finite unless it is missing, and the rows with such cells are counted. */
static void check_dataset(const esf_table *table, esf_scale scale) {
    esf_dataset *dataset = NULL;
    const esf_dataset_options options = {.scale = scale};
    if (!accepted(esf_dataset_from_table(table, &options, &one_thread, &dataset)))
        return;
    const size_t n = esf_dataset_rows(dataset), d = esf_dataset_columns(dataset);
    float *row = calloc(d, sizeof *row);
    CHECK(row);
    size_t incomplete = 0;
    for (size_t i = 0; i < n; i++) {
        esf_dataset_gather(dataset, &i, 1, row);
        bool lacking = false;
        for (size_t j = 0; j < d; j++) {
            CHECK(!isinf(row[j]));
            lacking |= isnan(row[j]);
        }
        incomplete += lacking;
    }
    CHECK(incomplete == esf_dataset_incomplete_rows(dataset));
    free(row);
    esf_dataset_free(dataset);
}

static void check_labels(const char *path, const esf_read_options *options, size_t rows) {
    esf_table *labels = NULL;
    if (!accepted(esf_table_read_labels(path, rows, options, &one_thread, &labels)))
        return;
    CHECK(esf_table_rows(labels) == rows && esf_table_columns(labels) == 1);
    check_names_find_their_columns(labels);
    check_categories(labels, 0);
    esf_table_free(labels);
}

void check_table_file(const char *path, const esf_read_options *options) {
    esf_table *table = NULL;
    if (!accepted(esf_table_read(path, options, &one_thread, &table)))
        return;
    const size_t rows = esf_table_rows(table), columns = esf_table_columns(table);
    CHECK(rows > 0 && columns > 0);
    check_batches(path, options, table);
    check_names_find_their_columns(table);
    check_categories(table, columns - 1);
    check_dataset(table, (esf_scale)((rows + columns) % (ESF_SCALE_UNIT + 1)));
    if (columns <= 2)
        check_labels(path, options, rows);
    esf_table_free(table);
}

void check_codebook_file(const char *path) {
    esf_map_codes codes;
    if (!accepted(esf_map_codes_read(path, &codes)))
        return;
    for (size_t i = 0; i < codes.grid.width * codes.grid.height * codes.columns; i++)
        CHECK(isfinite(codes.values[i]));
    esf_map_codes_free(&codes);
}
