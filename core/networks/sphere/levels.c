/* A saved network at another level of classes. Above its own level lies its tree; below, each class
 * has the tree that Ward's linkage makes of its spheres. */
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/esfera/sphere.h"
#include "core/networks/sphere/constants.h"
#include "core/networks/sphere/model.h"
#include "core/networks/sphere/tree.h"
#include "core/numeric/linkage.h"

/* The tree is the saved one unless there are specks, which must not use up the classes. */
static esf_status join_classes(const esf_model *model, const esf_spheres *spheres, size_t wanted,
                               const esf_context *context, esf_arena *arena, int32_t *unit_class) {
    double rows = 0;
    for (size_t unit = 0; unit < spheres->count; unit++)
        rows += spheres->rows[unit];
    esf_class_tree tree;
    ESF_TRY(esf_class_tree_build(spheres, esf_model_scaling(model)->columns,
                                 esf_model_classes(model), SPECK_SHARE * rows / (double)wanted,
                                 context, arena, &tree));
    return esf_class_tree_cut(&tree, wanted, (uint32_t *)unit_class, spheres->count, arena);
}

static esf_status part_classes(const esf_model *model, size_t wanted, const esf_context *context,
                               esf_arena *arena, int32_t *unit_class) {
    const esf_tensor *codes = esf_model_tensor(model, "codes");
    const uint32_t *rows = esf_model_values(model, "unit.rows");
    float *weights = ESF_NEW(arena, float, codes->rows, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t unit = 0; unit < codes->rows; unit++)
        weights[unit] = rows[unit] > 0 ? (float)rows[unit] : 1;
    const esf_linking points = {codes->values, weights, codes->rows, codes->columns,
                                .parts = esf_model_values(model, "unit.class")};
    size_t groups = 0;
    return esf_link(&points, wanted, context, unit_class, &groups);
}

static esf_status set_level(const esf_model *model, size_t wanted, const esf_context *context,
                            esf_arena *arena, esf_model *cut) {
    const size_t units = esf_model_units(model), classes = esf_model_classes(model);
    int32_t *unit_class =
        esf_arena_copy(arena, esf_model_values(model, "unit.class"), units, sizeof *unit_class);
    ESF_TRY(esf_arena_status(arena));
    const esf_spheres spheres = {.count = units,
                                 .codes = esf_model_values(model, "codes"),
                                 .radius = esf_model_values(model, "unit.radius"),
                                 .unit_class = unit_class,
                                 .rows = esf_model_values(model, "unit.rows")};
    if (wanted < classes)
        ESF_TRY(join_classes(model, &spheres, wanted, context, arena, unit_class));
    if (wanted > classes)
        ESF_TRY(part_classes(model, wanted, context, arena, unit_class));
    esf_model_set_number(cut, ESF_SETTING, "classes_wanted", (double)wanted);
    if (!esf_model_fact(model, "classes_found"))
        esf_model_set_number(cut, ESF_FIGURE, "classes_found", (double)classes);
    return esf_sphere_model_set_classes(cut, &spheres, context, arena);
}

static esf_status cut_classes(const esf_model *model, size_t wanted, const esf_context *context,
                              esf_model **cut) {
    esf_model *made = NULL;
    ESF_TRY(esf_model_copy_without(model, "tree.", &made));
    esf_arena arena = {0};
    const esf_status status = set_level(model, wanted, context, &arena, made);
    esf_arena_free(&arena);
    if (status == ESF_OK)
        return esf_model_finish(made, cut);
    esf_model_free(made);
    return status;
}

esf_status esf_cut_classes(const esf_model *model, size_t classes, const esf_context *context,
                           esf_model **cut) {
    ESF_REQUIRE(model, cut);
    *cut = NULL;
    if (strcmp(esf_model_network(model), "sphere") != 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "`classes` needs a tree of classes, which a %s model lacks",
                        esf_model_network(model));
    const size_t units = esf_model_units(model), most = esf_min(units, ESF_MAX_CLASSES);
    if (classes < 1 || classes > most)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "`classes` must be from 1 to %zu for a model of %zu spheres, not %zu", most,
                        units, classes);
    ESF_TRY(esf_model_require(model, "unit.rows", ESF_INT32, units, 1));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    return esf_call_end(&call, cut_classes(model, classes, &call.context, cut));
}
