/* What a model holds, and its file. In R a model is its file's bytes, so saveRDS keeps it. */
#include "models.h"

#include "input.h"
#include "values.h"

#include <string.h>

static SEXP facts_of(const esf_model *model, esf_fact_group group) {
    const esf_fact *facts;
    const size_t count = esf_model_facts(model, &facts);
    SEXP list = PROTECT(r_new_list(count));
    size_t kept = 0;
    for (const esf_fact *fact = facts; fact < facts + count; fact++)
        if (fact->group == group)
            r_put(list, kept++, fact->name,
                  fact->text ? r_text(fact->text) : Rf_ScalarReal(fact->number));
    list = Rf_xlengthgets(list, (R_xlen_t)kept);
    UNPROTECT(1);
    return list;
}

static SEXP tensors_of(const esf_model *model) {
    const esf_tensor *tensors;
    const size_t count = esf_model_tensors(model, &tensors);
    SEXP list = PROTECT(r_new_list(count));
    for (size_t i = 0; i < count; i++)
        r_put(list, i, tensors[i].name,
              r_matrix(tensors[i].values, esf_dtype_name(tensors[i].dtype), tensors[i].rows,
                       tensors[i].columns));
    UNPROTECT(1);
    return list;
}

static SEXP centres_of(const r_job *job, const esf_model *model) {
    const size_t units = esf_model_units(model), columns = esf_model_scaling(model)->columns;
    if (!esf_model_tensor(model, "codes"))
        return R_NilValue;
    double *centres = (double *)R_alloc(units * columns, sizeof *centres);
    r_check(job, esf_model_centres(model, centres));
    return r_matrix(centres, "F64", units, columns);
}

static SEXP scaling_of(const esf_scaling *scaling) {
    const char **sources = (const char **)R_alloc(scaling->columns, sizeof *sources);
    for (size_t j = 0; j < scaling->columns; j++)
        sources[j] = scaling->features ? scaling->features[j].column : scaling->names[j];
    SEXP list = PROTECT(r_new_list(6));
    r_put(list, 0, "scale", r_text(esf_scale_name(scaling->scale)));
    r_put(list, 1, "columns", r_texts(scaling->names, scaling->columns));
    r_put(list, 2, "sources", r_texts(sources, scaling->columns));
    r_put(list, 3, "offset", r_matrix(scaling->offset, "F64", scaling->columns, 1));
    r_put(list, 4, "factor", r_matrix(scaling->factor, "F64", scaling->columns, 1));
    r_put(list, 5, "unnamed_columns", Rf_ScalarInteger((int)scaling->fewest_unnamed_columns));
    UNPROTECT(1);
    return list;
}

SEXP r_describe_model(r_job *job, const esf_model *model) {
    size_t size = 0;
    r_check(job, esf_model_to_bytes(model, &job->memory, &size));
    const char *const *class_names;
    const size_t named = esf_model_class_names(model, &class_names);
    SEXP list = PROTECT(r_new_list(9));
    r_put(list, 0, "network", r_text(esf_model_network(model)));
    r_put(list, 1, "classes", Rf_ScalarInteger((int)esf_model_classes(model)));
    r_put(list, 2, "class_names", r_texts(class_names, named));
    r_put(list, 3, "codes", centres_of(job, model));
    r_put(list, 4, "settings", facts_of(model, ESF_SETTING));
    r_put(list, 5, "figures", facts_of(model, ESF_FIGURE));
    r_put(list, 6, "scaling", scaling_of(esf_model_scaling(model)));
    r_put(list, 7, "tensors", tensors_of(model));
    memcpy(RAW(r_put(list, 8, "bytes", Rf_allocVector(RAWSXP, (R_xlen_t)size))), job->memory, size);
    UNPROTECT(1);
    return list;
}

R_JOB(load_model) {
    r_check(job, esf_model_load(r_to_path(r_item(job, "path"), 0), &job->model));
    return r_describe_model(job, job->model);
}

R_JOB(cut_classes) {
    r_take_model(job);
    const size_t classes = (size_t)Rf_asInteger(r_item(job, "classes"));
    r_check(job, esf_cut_classes(job->given_model, classes, &job->context, &job->model));
    return r_describe_model(job, job->model);
}

R_JOB(save_model) {
    r_take_model(job);
    r_check(job, esf_model_save(job->given_model, r_to_path(r_item(job, "path"), 0)));
    return R_NilValue;
}
