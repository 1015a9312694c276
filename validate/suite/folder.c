/* A folder of labelled sets: NAME.data with NAME.labels0, NAME.labels1..., any of them gzipped. */
#include "core/base/call.h"
#include "validate/suite/compare.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_LABELLINGS = 64
};

typedef struct {
    esf_table *table;
    esf_dataset *dataset;
    esf_categories labellings[MOST_LABELLINGS];
    esf_categories without_noise[MOST_LABELLINGS]; /* share the arrays above */
    size_t labelling_count;
} loaded_set;

/* The length of a data file's path without its ending; 0 for any other file. */
static size_t stem_length(const char *path) {
    const char *const endings[] = {".data", ".data.gz"};
    const size_t length = strlen(path);
    for (size_t i = 0; i < 2; i++) {
        const size_t ending = strlen(endings[i]);
        if (length > ending && strcmp(path + length - ending, endings[i]) == 0)
            return length - ending;
    }
    return 0;
}

static bool find_labels(const char *stem, size_t index, char path[PATH_MAX]) {
    return (snprintf(path, PATH_MAX, "%s.labels%zu", stem, index) < PATH_MAX &&
            access(path, F_OK) == 0) ||
           (snprintf(path, PATH_MAX, "%s.labels%zu.gz", stem, index) < PATH_MAX &&
            access(path, F_OK) == 0);
}

/* The label 0 marks noise, which is clustered but not scored. */
static esf_categories leave_out_noise(esf_categories labels) {
    size_t noise = 0;
    while (noise < labels.classes && strcmp(labels.names[noise], "0") != 0)
        noise++;
    if (noise == labels.classes)
        return labels;
    for (size_t row = 0; row < labels.rows; row++)
        if (labels.class_of_row[row] == (int32_t)noise)
            labels.class_of_row[row] = ESF_NO_CLASS;
    labels.classes--;
    return labels;
}

static esf_status load_labelling(const char *path, const esf_context *context, loaded_set *set) {
    const size_t index = set->labelling_count;
    esf_table *table = NULL;
    ESF_TRY(esf_table_read_labels(path, esf_table_rows(set->table), NULL, context, &table));
    const esf_status status = esf_table_categories(table, 0, &set->labellings[index]);
    esf_table_free(table);
    ESF_TRY(status);
    set->labelling_count++;
    set->without_noise[index] = leave_out_noise(set->labellings[index]);
    if (set->without_noise[index].classes == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s labels no row, since 0 means noise", path);
    return ESF_OK;
}

static esf_status load_set(const esf_suite *suite, const char *data_path, const char *stem,
                           loaded_set *set) {
    ESF_TRY(esf_table_read(data_path, NULL, &suite->context, &set->table));
    char path[PATH_MAX];
    while (set->labelling_count < MOST_LABELLINGS && find_labels(stem, set->labelling_count, path))
        ESF_TRY(load_labelling(path, &suite->context, set));
    if (set->labelling_count == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s has no labels: %s.labels0 is missing", data_path,
                        stem);
    const esf_dataset_options options = {.scale = suite->scale};
    return esf_dataset_from_table(set->table, &options, &suite->context, &set->dataset);
}

static esf_status score_file(const esf_suite *suite, const char *path, size_t folder_length,
                             json_t *records) {
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, "%.*s", (int)stem_length(path), path);
    const esf_classic_parameters classic = esf_classic_defaults().parameters;
    loaded_set set = {0};
    esf_status status = load_set(suite, path, stem, &set);
    if (status == ESF_OK) {
        const char *name = stem + strnlen(stem, folder_length);
        const esf_labelled_set scored = {
            name + strspn(name, "/"),         set.dataset, set.without_noise, set.labelling_count,
            suite->classic ? &classic : NULL, true};
        status = esf_score_set(suite, &scored, records);
    }
    for (size_t i = 0; i < set.labelling_count; i++)
        esf_categories_free(&set.labellings[i]);
    esf_dataset_free(set.dataset);
    esf_table_free(set.table);
    return status;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static esf_status score_tree(const esf_suite *suite, FTS *tree, const char *folder,
                             json_t *records) {
    for (const FTSENT *entry = NULL; (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            return ESF_FAIL(ESF_ERROR_IO, "cannot read %s: %s", entry->fts_path,
                            strerror(entry->fts_errno));
        if (entry->fts_info == FTS_F && stem_length(entry->fts_name) > 0) {
            ESF_TRY(esf_progress(&suite->context, "sets", json_array_size(records), 0));
            ESF_TRY(score_file(suite, entry->fts_path, strlen(folder), records));
        }
    }
    if (json_array_size(records) == 0)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s holds no labelled set: NAME.data with NAME.labels0, plain or gzipped",
                        folder);
    return ESF_OK;
}

esf_status esf_suite_folder(const esf_suite *suite, const char *folder, json_t *records) {
    char *const roots[] = {(char *)folder, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return ESF_FAIL(ESF_ERROR_IO, "cannot read %s: %s", folder, strerror(errno));
    const esf_status status = score_tree(suite, tree, folder, records);
    fts_close(tree);
    return status;
}
