/* Applying a saved sphere network. */
#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/prototype/prototypes.h"

#include <math.h>

/* Every class and every join but the last is a child exactly once, of a later join. */
static esf_status check_tree(const esf_model *model) {
    ESF_TRY(esf_model_require(model, "tree.children", ESF_INT32, ESF_ANY_SIZE, 2));
    const size_t joins = esf_model_tensor(model, "tree.children")->rows;
    ESF_TRY(esf_model_require(model, "tree.height", ESF_FLOAT32, joins, 1));
    const int32_t *children = esf_model_values(model, "tree.children");
    esf_arena arena = {0};
    bool *used = ESF_NEW(&arena, bool, joins, 2);
    if (!used)
        return ESF_ERROR_MEMORY;
    size_t i = 0;
    for (; i < 2 * joins; i++) {
        if (children[i] < 0 || (size_t)children[i] > joins + i / 2 || used[children[i]])
            break;
        used[children[i]] = true;
    }
    esf_arena_free(&arena);
    return i == 2 * joins ? ESF_OK
                          : ESF_FAIL(ESF_ERROR_INPUT, "the model's class tree is not a tree");
}

static esf_status check(const esf_model *model) {
    ESF_TRY(esf_prototypes_check(model));
    ESF_TRY(esf_model_require(model, "unit.class", ESF_INT32, ESF_ANY_SIZE, 1));
    ESF_TRY(esf_model_require(model, "unit.radius", ESF_FLOAT32, ESF_ANY_SIZE, 1));
    if (esf_model_tensor(model, "unit.confidence"))
        ESF_TRY(esf_model_require(model, "unit.confidence", ESF_FLOAT32, ESF_ANY_SIZE, 1));
    return esf_model_tensor(model, "tree.children") ? check_tree(model) : ESF_OK;
}

static unsigned outputs(const esf_model *model) {
    return esf_prototypes_outputs(model) | ESF_OUTPUT_CONFIDENCE;
}

typedef struct {
    const int32_t *unit_class;
    const float *radius, *confidence;
} sphere_tensors;

/* The sphere's own confidence, halved at the border with another class and fading outside. */
static void add_confidence(const void *state, const float *rows, size_t count,
                           const esf_matches *matches, const esf_labels *labels) {
    (void)rows;
    const sphere_tensors *spheres = state;
    const int32_t *unit_class = spheres->unit_class;
    const float *radius = spheres->radius;
    for (size_t i = 0; labels->confidence && i < count; i++) {
        const uint32_t unit = matches->winner[i];
        if (unit == ESF_NO_UNIT) {
            labels->confidence[i] = NAN;
            continue;
        }
        const float gap = matches->score[i];
        const uint32_t rival = matches->runner_up[i];
        float confidence = spheres->confidence ? spheres->confidence[unit] : 1;
        if (rival != ESF_NO_UNIT && unit_class[rival] != unit_class[unit])
            confidence /=
                gap < matches->runner_up_score[i] ? 1 + gap / matches->runner_up_score[i] : 2;
        if (gap > radius[unit] * radius[unit])
            confidence *= radius[unit] * radius[unit] / gap;
        labels->confidence[i] = confidence;
    }
}

static esf_status prepare(const esf_model *model, size_t expected_rows, const esf_context *context,
                          esf_arena *arena, esf_labeller *labeller) {
    const sphere_tensors spheres = {esf_model_values(model, "unit.class"),
                                    esf_model_values(model, "unit.radius"),
                                    esf_model_values(model, "unit.confidence")};
    const esf_extra_labels extra = {esf_arena_copy(arena, &spheres, 1, sizeof spheres),
                                    add_confidence, .runner_up = true};
    return esf_prototypes_prepare_with(model, expected_rows, context, extra, arena, labeller);
}

const esf_network esf_sphere_network = {"sphere", check, outputs, prepare, NULL};
