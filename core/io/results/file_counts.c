#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text_cell.h"
#include "core/base/whole_file.h"
#include "core/esfera/files.h"

#include <inttypes.h>

struct esf_file_counts {
    esf_arena arena;
    const esf_model *model;
    bool by_unit;
    size_t files, classes;
    const char **names;
    uint64_t *rows; /* files by classes + 1 */
};

esf_status esf_file_counts_create(const esf_model *model, size_t files, esf_file_counts **counts) {
    ESF_REQUIRE(model, counts);
    *counts = NULL;
    const unsigned outputs = esf_model_outputs(model);
    if (outputs & ESF_OUTPUT_VALUE)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "a regression has no classes to count");
    esf_file_counts made = {
        .model = model, .by_unit = !(outputs & ESF_OUTPUT_CLASS), .files = files};
    made.classes = made.by_unit ? esf_model_units(model) : esf_model_classes(model);
    made.names = ESF_NEW(&made.arena, const char *, files, 1);
    made.rows = ESF_NEW(&made.arena, uint64_t, files, made.classes + 1);
    *counts = ESF_NEW(&made.arena, esf_file_counts, 1, 1);
    if (!*counts) {
        esf_arena_free(&made.arena);
        return ESF_ERROR_MEMORY;
    }
    **counts = made;
    return ESF_OK;
}

void esf_file_counts_free(esf_file_counts *counts) {
    if (counts)
        esf_arena_free(&counts->arena);
}

esf_status esf_file_counts_add(esf_file_counts *counts, const esf_table *table, size_t first,
                               size_t count, const esf_labels *labels) {
    ESF_REQUIRE(counts, table, labels);
    if (counts->by_unit ? !labels->unit : !labels->class_index)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the labels lack the classes or units to count");
    const esf_data_file *files = NULL;
    const size_t held = esf_table_files(table, &files);
    if (held == 0 || files[held - 1].index >= counts->files)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "the table is not from the %zu files that are being counted",
                        counts->files);
    for (const esf_data_file *file = files; file < files + held; file++) {
        if (!counts->names[file->index])
            counts->names[file->index] = esf_arena_copy_text(&counts->arena, file->name);
        uint64_t *rows = counts->rows + file->index * (counts->classes + 1);
        for (size_t row = esf_max(first, file->first);
             row < esf_min(first + count, file->first + file->rows); row++)
            rows[esf_min(counts->by_unit ? labels->unit[row - first]
                                         : (uint32_t)labels->class_index[row - first],
                         counts->classes)]++;
    }
    return esf_arena_status(&counts->arena);
}

size_t esf_file_counts_of(const esf_file_counts *counts, size_t file, const char **name,
                          const uint64_t **rows) {
    if (!counts || file >= counts->files)
        return 0;
    if (name)
        *name = counts->names[file] ? counts->names[file] : "";
    if (rows)
        *rows = counts->rows + file * (counts->classes + 1);
    return counts->classes;
}

static esf_status write_lines(const esf_file_counts *counts, esf_arena *arena, FILE *stream) {
    const size_t classes = counts->classes;
    bool some_have_none = false;
    for (size_t file = 0; file < counts->files; file++)
        some_have_none |= counts->rows[file * (classes + 1) + classes] > 0;
    const char *const *names = NULL;
    if (esf_model_class_names(counts->model, &names) != classes)
        names = esf_arena_numerals(arena, classes);
    fputs("sample", stream);
    for (size_t i = 0; i < classes; i++) {
        const char *cell = names ? esf_text_cell(arena, names[i]) : NULL;
        ESF_TRY(esf_arena_status(arena));
        fprintf(stream, ",%s", cell);
    }
    fputs(some_have_none ? ",none\n" : "\n", stream);
    for (size_t file = 0; file < counts->files; file++) {
        const char *cell = esf_text_cell(arena, counts->names[file] ? counts->names[file] : "");
        ESF_TRY(esf_arena_status(arena));
        fputs(cell, stream);
        for (size_t i = 0; i < classes + some_have_none; i++)
            fprintf(stream, ",%" PRIu64, counts->rows[file * (classes + 1) + i]);
        fputc('\n', stream);
    }
    return esf_stream_status(stream);
}

esf_status esf_file_counts_write(const esf_file_counts *counts, FILE *stream) {
    ESF_REQUIRE(counts, stream);
    esf_arena arena = {0};
    const esf_status status = write_lines(counts, &arena, stream);
    esf_arena_free(&arena);
    return status;
}
