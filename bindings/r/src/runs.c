/* Training, labelling and reporting. */
#include "input.h"
#include "models.h"
#include "values.h"

#include <string.h>

_Static_assert(sizeof(esf_row_use) == sizeof(int), "the rows' uses are a vector of integers");

static void scale(r_job *job) {
    r_take_all(job);
    r_check(job, esf_run_scale(&job->run, &job->plan, &job->context, &job->dataset));
}

/* Classes and units still count from 0. */
static SEXP output_vector(const esf_output *output, const void *cells, size_t rows) {
    if (output->type[0] == 'f')
        return r_matrix(cells, output->item_bytes == sizeof(float) ? "F32" : "F64", rows, 1);
    const bool logical = strcmp(output->type, "bool") == 0;
    SEXP vector = Rf_allocVector(logical ? LGLSXP : INTSXP, (R_xlen_t)rows);
    int *numbers = INTEGER(vector);
    for (size_t row = 0; row < rows; row++)
        numbers[row] = logical ? ((const bool *)cells)[row] : ((const int32_t *)cells)[row];
    return vector;
}

static SEXP column_vector(r_job *job, size_t column) {
    const size_t rows = esf_table_rows(job->table);
    esf_categories *found = &job->categories;
    if (!esf_table_column_is_text(job->table, column)) {
        SEXP numbers = Rf_allocVector(REALSXP, (R_xlen_t)rows);
        r_check(job, esf_table_numbers(job->table, column, 0, rows, REAL(numbers)));
        return numbers;
    }
    esf_categories_free(found);
    r_check(job, esf_table_categories(job->table, column, found));
    SEXP levels = PROTECT(r_texts((const char *const *)found->names, found->classes));
    SEXP texts = Rf_allocVector(STRSXP, (R_xlen_t)rows);
    for (size_t row = 0; row < rows; row++) {
        const int32_t level = found->class_of_row[row];
        SET_STRING_ELT(texts, (R_xlen_t)row, level < 0 ? NA_STRING : STRING_ELT(levels, level));
    }
    UNPROTECT(1);
    return texts;
}

static SEXP name_vector(r_job *job) {
    const char *name = esf_dataset_name_column(job->dataset);
    size_t column = 0;
    if (!name)
        return R_NilValue;
    r_check(job, esf_table_find_column(job->table, name, &column));
    return column_vector(job, column);
}

/* Each row's file, if there are several. */
static SEXP sample_vector(const r_job *job) {
    const esf_data_file *files;
    const size_t count = esf_table_files(job->table, &files);
    if (count == 0)
        return R_NilValue;
    SEXP texts = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)esf_table_rows(job->table)));
    for (const esf_data_file *file = files; file < files + count; file++) {
        SEXP name = r_char(file->name);
        for (size_t row = file->first; row < file->first + file->rows; row++)
            SET_STRING_ELT(texts, (R_xlen_t)row, name);
    }
    UNPROTECT(1);
    return texts;
}

static void label_into(r_job *job, const esf_model *model, const esf_labels *labels) {
    const size_t rows = esf_dataset_rows(job->dataset);
    r_check(job, esf_predictor_create(model, rows, &job->context, &job->predictor));
    r_check(job, esf_run_label(model, job->predictor, job->dataset, &job->context, labels));
}

static SEXP label_columns(r_job *job, const esf_model *model) {
    const size_t rows = esf_dataset_rows(job->dataset);
    esf_label_column columns[ESF_MAX_LABEL_COLUMNS];
    const size_t count = esf_label_columns(model, columns);
    esf_labels labels = {0};
    for (size_t i = 0; i < count; i++)
        esf_labels_set_array(&labels, columns[i].output,
                             R_alloc(rows, (int)columns[i].output->item_bytes));
    label_into(job, model, &labels);
    SEXP list = PROTECT(r_new_list(count + 2));
    for (size_t i = 0; i < count; i++)
        r_put(list, i, columns[i].name,
              output_vector(columns[i].output, esf_labels_array(&labels, columns[i].output), rows));
    r_put(list, count, "name", name_vector(job));
    r_put(list, count + 1, "sample", sample_vector(job));
    UNPROTECT(1);
    return list;
}

static SEXP column_names(const esf_table *table) {
    const char **names = (const char **)R_alloc(esf_table_columns(table), sizeof *names);
    for (size_t j = 0; j < esf_table_columns(table); j++)
        names[j] = esf_table_column_name(table, j);
    return r_texts(names, esf_table_columns(table));
}

R_JOB(train) {
    scale(job);
    const R_xlen_t rows = (R_xlen_t)esf_dataset_rows(job->dataset);
    SEXP list = PROTECT(r_new_list(4));
    SEXP uses = r_put(list, 0, "uses", Rf_allocVector(INTSXP, job->plan.supervised ? rows : 0));
    r_check(job,
            esf_run_train(&job->run, job->options, job->dataset, &job->context,
                          job->plan.supervised ? (esf_row_use *)INTEGER(uses) : NULL, &job->model));
    r_put(list, 1, "model", r_describe_model(job, job->model));
    r_put(list, 2, "labels", label_columns(job, job->model));
    r_put(list, 3, "inputs", column_names(job->table));
    UNPROTECT(1);
    return list;
}

R_JOB(label) {
    scale(job);
    return label_columns(job, job->given_model);
}

R_JOB(probabilities) {
    scale(job);
    const size_t rows = esf_dataset_rows(job->dataset);
    const size_t classes = esf_model_probabilities(job->given_model);
    if (classes == 0)
        Rf_errorcall(R_NilValue, "this model gives no probabilities");
    const esf_labels labels = {.probability = (float *)R_alloc(rows * classes, sizeof(float))};
    label_into(job, job->given_model, &labels);
    return r_matrix(labels.probability, "F32", rows, classes);
}

R_JOB(scaled_rows) {
    scale(job);
    const size_t rows = esf_dataset_rows(job->dataset), columns = esf_dataset_columns(job->dataset);
    float *scratch = (float *)R_alloc(rows * columns, sizeof *scratch);
    return r_matrix(esf_dataset_block(job->dataset, 0, rows, scratch), "F32", rows, columns);
}

R_JOB(embed) {
    scale(job);
    const size_t rows = esf_dataset_rows(job->dataset);
    float *plane = (float *)R_alloc(2 * rows, sizeof *plane);
    const uint64_t seed = (uint64_t)Rf_asReal(r_item(job, "seed"));
    r_check(job, esf_embed(job->dataset, seed, &job->context, plane));
    return r_matrix(plane, "F32", rows, 2);
}

R_JOB(report) {
    r_take_all(job);
    SEXP uses = r_item(job, "uses");
    const bool fits = (size_t)Rf_xlength(uses) == esf_table_rows(job->table);
    r_check(job, esf_run_report(&job->run, job->given_model,
                                fits ? (const esf_row_use *)INTEGER_RO(uses) : NULL,
                                r_to_text(r_item(job, "title")), &job->context,
                                r_to_path(r_item(job, "path"), 0)));
    return R_NilValue;
}

R_JOB(read_table) {
    r_take_all(job);
    const size_t count = esf_table_columns(job->table);
    SEXP list = PROTECT(r_new_list(count + 1));
    for (size_t j = 0; j < count; j++)
        r_put(list, j, esf_table_column_name(job->table, j), column_vector(job, j));
    r_put(list, count, "sample", sample_vector(job));
    UNPROTECT(1);
    return list;
}
