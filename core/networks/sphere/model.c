#include "core/networks/sphere/model.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/networks/sphere/company.h"
#include "core/networks/sphere/tree.h"

static esf_status number_by_size(const esf_spheres *spheres, esf_arena *arena, int32_t *numbered,
                                 size_t *classes) {
    size_t count = 0; /* of class numbers */
    for (size_t unit = 0; unit < spheres->count; unit++)
        count = esf_max(count, (size_t)spheres->unit_class[unit] + 1);
    float *minus_rows = ESF_NEW(arena, float, count, 1);
    uint32_t *order = ESF_NEW(arena, uint32_t, count, 1);
    uint32_t *number = ESF_NEW(arena, uint32_t, count, 1);
    ESF_TRY(esf_arena_status(arena));
    *classes = 0;
    for (size_t unit = 0; unit < spheres->count; unit++) {
        float *size = &minus_rows[spheres->unit_class[unit]];
        *classes += *size == 0;
        /* A class without rows still comes before the numbers that are not in use. */
        *size = (*size == 0 ? -1 : *size) - (float)spheres->rows[unit];
    }
    ESF_TRY(esf_sort_order(minus_rows, count, order));
    for (uint32_t rank = 0; rank < count; rank++)
        number[order[rank]] = rank;
    for (size_t unit = 0; unit < spheres->count; unit++)
        numbered[unit] = (int32_t)number[spheres->unit_class[unit]];
    return ESF_OK;
}

static double mean_agreement(const esf_spheres *spheres) {
    const size_t trials = spheres->trials;
    double sum = 0;
    for (size_t a = 0; a < trials; a++)
        for (size_t b = 0; b < a; b++)
            sum += spheres->agreement[a * trials + b];
    return trials > 1 ? 2 * sum / (double)(trials * (trials - 1)) : 1;
}

esf_status esf_sphere_model_set_classes(esf_model *model, const esf_spheres *spheres,
                                        const esf_context *context, esf_arena *arena) {
    int32_t *numbered = ESF_NEW(arena, int32_t, spheres->count, 1);
    size_t classes = 0;
    ESF_TRY(number_by_size(spheres, arena, numbered, &classes));
    esf_spheres renumbered = *spheres;
    renumbered.unit_class = numbered;
    esf_class_tree tree;
    ESF_TRY(esf_class_tree_build(&renumbered, esf_model_scaling(model)->columns, classes, 0,
                                 context, arena, &tree));
    esf_model_set_tensor(model, "unit.class", ESF_INT32, spheres->count, 1, numbered);
    if (classes > 1) {
        esf_model_set_tensor(model, "tree.children", ESF_INT32, classes - 1, 2, tree.children);
        esf_model_set_tensor(model, "tree.height", ESF_FLOAT32, classes - 1, 1, tree.height);
    }
    esf_model_set_number(model, ESF_FIGURE, "classes", (double)classes);
    return ESF_OK;
}

static esf_status set_companies(esf_model *model, const esf_spheres *spheres,
                                const esf_context *context, esf_arena *arena) {
    esf_companies companies;
    ESF_TRY(esf_companies_find(spheres->sample, context, arena, &companies));
    esf_model_set_tensor(model, "company.points", ESF_FLOAT32, companies.count,
                         spheres->sample->d + 1, companies.points);
    esf_model_set_tensor(model, "company.usual", ESF_FLOAT32, 1, 1, &companies.usual);
    esf_model_set_tensor(model, "company.dimension", ESF_FLOAT32, 1, 1, &companies.dimension);
    return ESF_OK;
}

static void set_spheres(esf_model *model, const esf_spheres *spheres) {
    const size_t count = spheres->count, columns = esf_model_scaling(model)->columns;
    esf_model_set_tensor(model, "codes", ESF_FLOAT32, count, columns, spheres->codes);
    esf_model_set_tensor(model, "unit.radius", ESF_FLOAT32, count, 1, spheres->radius);
    esf_model_set_tensor(model, "unit.rows", ESF_INT32, count, 1, spheres->rows);
    if (spheres->confidence)
        esf_model_set_tensor(model, "unit.confidence", ESF_FLOAT32, count, 1, spheres->confidence);
    esf_model_set_tensor(model, "trial.agreement", ESF_FLOAT32, spheres->trials, spheres->trials,
                         spheres->agreement);
    esf_model_set_number(model, ESF_SETTING, "trials", (double)spheres->trials);
    esf_model_set_number(model, ESF_FIGURE, "spheres", (double)count);
    esf_model_set_number(model, ESF_FIGURE, "trial_agreement", mean_agreement(spheres));
}

esf_status esf_sphere_model_create(const esf_scaling *scaling, const esf_spheres *spheres,
                                   const esf_context *context, esf_model **model) {
    esf_model *made = NULL;
    ESF_TRY(esf_model_create("sphere", scaling, &made));
    esf_arena arena = {0};
    set_spheres(made, spheres);
    esf_status status = esf_sphere_model_set_classes(made, spheres, context, &arena);
    if (status == ESF_OK && spheres->sample)
        status = set_companies(made, spheres, context, &arena);
    esf_arena_free(&arena);
    if (status == ESF_OK)
        *model = made;
    else
        esf_model_free(made);
    return status;
}
