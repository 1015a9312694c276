#include "input.h"

#include "values.h"

#include <limits.h>

void r_take_model(r_job *job) {
    SEXP bytes = r_item(job, "model");
    if (!Rf_isNull(bytes))
        r_check(job, esf_model_from_bytes(RAW(bytes), (size_t)XLENGTH(bytes), &job->given_model));
}

void r_take_options(r_job *job) {
    r_check(job, esf_options_create(r_to_text(r_item(job, "network")), &job->options));
    r_check(job, esf_options_add(job->options, esf_dataset_option_table()));
    r_check(job, esf_options_add(job->options, esf_read_option_table()));
    SEXP settings = r_item(job, "settings");
    const char **texts = r_to_texts(settings);
    const char **names = r_to_texts(Rf_getAttrib(settings, R_NamesSymbol));
    for (R_xlen_t i = 0; names && i < XLENGTH(settings); i++) {
        const esf_option *option = esf_options_find(job->options, names[i]);
        r_check(job, option && option->kind == ESF_OPTION_NAMES
                         ? esf_options_append(job->options, names[i], texts[i])
                         : esf_options_set_text(job->options, names[i], texts[i]));
    }
}

static esf_column to_column(SEXP vector, R_xlen_t first, const char *name) {
    if (TYPEOF(vector) == REALSXP)
        return (esf_column){name, REAL_RO(vector) + first, sizeof(double), .type = ESF_CELL_F64};
    SEXP levels = Rf_getAttrib(vector, R_LevelsSymbol);
    return (esf_column){name,
                        INTEGER_RO(vector) + first,
                        sizeof(int),
                        ESF_CELL_I32,
                        Rf_isFactor(vector)    ? ESF_COLUMN_CODES
                        : Rf_isLogical(vector) ? ESF_COLUMN_BOOLEAN
                                               : ESF_COLUMN_NUMBERS,
                        r_to_texts(levels),
                        (size_t)Rf_xlength(levels),
                        .first_code = 1,
                        .has_fill = true,
                        .fill = INT_MIN};
}

/* The columns of a list, or of a matrix of integers, which an esf_array could not give an NA. */
static void take_columns(const r_job *job, SEXP data, const char **names, esf_table **table) {
    const bool is_list = TYPEOF(data) == VECSXP;
    const R_xlen_t count = is_list ? XLENGTH(data) : Rf_ncols(data);
    const R_xlen_t rows = !is_list ? Rf_nrows(data) : count ? XLENGTH(VECTOR_ELT(data, 0)) : 0;
    esf_column *columns = (esf_column *)R_alloc((size_t)count + 1, sizeof *columns);
    for (R_xlen_t j = 0; j < count; j++) {
        SEXP vector = is_list ? VECTOR_ELT(data, j) : data;
        if (is_list && XLENGTH(vector) != rows)
            Rf_error("the columns differ in length");
        columns[j] = to_column(vector, is_list ? 0 : j * rows, names ? names[j] : NULL);
    }
    r_check(job, esf_table_from_columns(columns, (size_t)count, (size_t)rows, table));
}

static void read_files(r_job *job, SEXP paths) {
    const size_t count = (size_t)XLENGTH(paths);
    const char **found = (const char **)R_alloc(count, sizeof *found);
    for (size_t i = 0; i < count; i++)
        found[i] = r_to_path(paths, (R_xlen_t)i);
    SEXP known = r_item(job, "known");
    r_check(job,
            esf_run_read(found, count, &job->plan, Rf_isString(known) ? r_to_text(known) : NULL,
                         &job->context, &job->table));
}

static void take_table(r_job *job) {
    SEXP data = r_item(job, "data");
    const char **names = r_to_texts(r_item(job, "names"));
    if (Rf_isString(data)) {
        read_files(job, data);
        return;
    }
    if (TYPEOF(data) == REALSXP) {
        const esf_array array = {REAL_RO(data),          ESF_CELL_F64,
                                 (size_t)Rf_nrows(data), (size_t)Rf_ncols(data),
                                 sizeof(double),         (ptrdiff_t)sizeof(double) * Rf_nrows(data),
                                 .names = names};
        r_check(job, esf_table_from_array(&array, &job->table));
    } else {
        take_columns(job, data, names, &job->table);
    }
    r_check(job, esf_run_set_missing(job->table, &job->plan));
}

static void require_rows(const r_job *job, const char *what, size_t count) {
    if (count != esf_table_rows(job->table))
        Rf_errorcall(R_NilValue, "`x` has %zu rows, but `%s` has %zu values",
                     esf_table_rows(job->table), what, count);
}

void r_take_run(r_job *job) {
    take_table(job);
    job->run.table = job->table;
    SEXP known = r_item(job, "known"), weights = r_item(job, "weights");
    esf_known_column *column =
        Rf_asLogical(r_item(job, "is_truth")) == TRUE ? &job->run.truth : &job->run.target;
    if (Rf_isString(known)) {
        column->table = job->table;
        r_check(job, esf_table_find_column(job->table, r_to_text(known), &column->index));
    } else if (!Rf_isNull(known)) {
        require_rows(job, "y", (size_t)XLENGTH(VECTOR_ELT(known, 0)));
        take_columns(job, known, r_to_texts(Rf_getAttrib(known, R_NamesSymbol)), &job->known);
        column->table = job->known;
    }
    if (!Rf_isNull(weights)) {
        require_rows(job, "weights", (size_t)XLENGTH(weights));
        job->run.weights = REAL_RO(weights);
    }
}

void r_take_all(r_job *job) {
    r_take_model(job);
    r_take_options(job);
    const bool trains = !Rf_isNull(r_item(job, "network"));
    if (trains)
        r_check(job, esf_options_start_from(job->options, job->given_model));
    r_check(job, esf_options_plan(job->options, &job->plan));
    if (job->given_model && !trains)
        job->plan.scaling = esf_model_scaling(job->given_model);
    r_take_run(job);
}
