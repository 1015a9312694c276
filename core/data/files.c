#include "core/data/files.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(((const esf_data_file *)a)->name, ((const esf_data_file *)b)->name);
}

/* A name that two files have, or NULL. */
static const char *shared_name(const esf_data_file *files, size_t count, esf_data_file *sorted) {
    memcpy(sorted, files, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_names);
    for (size_t i = 1; i < count; i++)
        if (compare_names(&sorted[i - 1], &sorted[i]) == 0)
            return sorted[i].name;
    return NULL;
}

esf_status esf_name_files(const char *const *paths, size_t count, esf_arena *arena,
                          esf_data_file **named) {
    if (count == 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "no file was given");
    esf_data_file *files = *named = ESF_NEW(arena, esf_data_file, count, 2);
    for (size_t i = 0; i < count; i++) {
        ESF_REQUIRE(paths[i]);
        struct stat facts;
        if (count > 1 && (strcmp(paths[i], "-") == 0 ||
                          (stat(paths[i], &facts) == 0 && S_ISFIFO(facts.st_mode))))
            return ESF_FAIL(
                ESF_ERROR_ARGUMENT,
                "%s is a stream, but each of several files is read more than once; save it first",
                paths[i]);
        const char *path = esf_arena_copy_text(arena, paths[i]);
        ESF_TRY(esf_arena_status(arena));
        files[i] = (esf_data_file){.name = basename(path), .path = path, .index = i};
    }
    if (!shared_name(files, count, files + count))
        return ESF_OK;
    for (size_t i = 0; i < count; i++)
        files[i].name = files[i].path;
    const char *twice = shared_name(files, count, files + count);
    return twice ? ESF_FAIL(ESF_ERROR_ARGUMENT, "%s is given twice", twice) : ESF_OK;
}

esf_status esf_table_set_files(esf_table *table, const esf_data_file *files, size_t count) {
    esf_data_file *copies = esf_arena_copy(&table->arena, files, count, sizeof *files);
    for (size_t i = 0; copies && i < count; i++) {
        copies[i].name = esf_arena_copy_text(&table->arena, files[i].name);
        copies[i].path = esf_arena_copy_text(&table->arena, files[i].path);
    }
    table->files = copies;
    table->file_count = count;
    return esf_arena_status(&table->arena);
}

size_t esf_table_files(const esf_table *table, const esf_data_file **files) {
    if (files)
        *files = table ? table->files : NULL;
    return table ? table->file_count : 0;
}
