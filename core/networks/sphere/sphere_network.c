/* Applying a saved sphere network. */
#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/networks/sphere/membership.h"
#include "core/prototype/prototypes.h"

#include <float.h>
#include <math.h>
#include <string.h>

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

/* Classic mode's models and those of format 1 have none. */
static bool has_companies(const esf_model *model) {
    return esf_model_tensor(model, "company.points") != NULL;
}

static esf_status require_at_least(const esf_model *model, const char *name, float least) {
    ESF_TRY(esf_model_require(model, name, ESF_FLOAT32, 1, 1));
    return *(const float *)esf_model_values(model, name) >= least
               ? ESF_OK
               : ESF_FAIL(ESF_ERROR_INPUT, "the model's tensor '%s' is too small", name);
}

static esf_status check_companies(const esf_model *model) {
    ESF_TRY(esf_model_require(model, "company.points", ESF_FLOAT32, ESF_ANY_SIZE,
                              esf_model_scaling(model)->columns + 1));
    ESF_TRY(require_at_least(model, "company.usual", FLT_MIN));
    return require_at_least(model, "company.dimension", ESF_LEAST_DIMENSION);
}

static esf_status check(const esf_model *model) {
    ESF_TRY(esf_prototypes_check(model));
    ESF_TRY(esf_model_require(model, "unit.class", ESF_INT32, ESF_ANY_SIZE, 1));
    ESF_TRY(esf_model_require(model, "unit.radius", ESF_FLOAT32, ESF_ANY_SIZE, 1));
    if (esf_model_tensor(model, "unit.confidence"))
        ESF_TRY(esf_model_require(model, "unit.confidence", ESF_FLOAT32, ESF_ANY_SIZE, 1));
    if (has_companies(model))
        ESF_TRY(check_companies(model));
    return esf_model_tensor(model, "tree.children") ? check_tree(model) : ESF_OK;
}

static unsigned outputs(const esf_model *model) {
    return esf_prototypes_outputs(model) | ESF_OUTPUT_CONFIDENCE |
           (has_companies(model) ? ESF_OUTPUT_OUTLIER : 0U);
}

typedef struct {
    esf_class_spheres spheres;
    const float *radius, *confidence;
    esf_labeller prototypes; /* which calls add_labels */
    esf_codebook *companies; /* NULL if the model has none */
    float usual;
    bool noise;
} prepared_spheres;

typedef struct {
    void *prototypes;
    float *longer_rows; /* with a last column of zeros */
    uint32_t *company;
} workspace;

/* The sphere's own confidence, halved at the border with another class and fading outside. */
static float confidence_of(const prepared_spheres *p, const esf_matches *matches, size_t i) {
    const uint32_t unit = matches->winner[i], rival = matches->runner_up[i];
    const float gap = matches->score[i], radius2 = p->radius[unit] * p->radius[unit];
    float confidence = p->confidence ? p->confidence[unit] : 1;
    if (rival != ESF_NO_UNIT && p->spheres.unit_class[rival] != p->spheres.unit_class[unit])
        confidence /= gap < matches->runner_up_score[i] ? 1 + gap / matches->runner_up_score[i] : 2;
    return gap > radius2 ? confidence * (radius2 / gap) : confidence;
}

/* A sphere of no radius was made from strays, and holds not even a row at its centre. On entry,
 * `outlier` has the squared distance from the nearest company. */
static void judge_row(const prepared_spheres *p, uint32_t unit, float gap, const esf_labels *labels,
                      size_t i) {
    const bool inside = p->radius[unit] > 0 && gap <= p->radius[unit] * p->radius[unit];
    if (labels->outlier) {
        const float ratio = sqrtf(labels->outlier[i]) / p->usual;
        const float remoteness = ratio < FLT_MAX ? ratio : FLT_MAX;
        labels->outlier[i] =
            inside ? remoteness / (1 + remoteness) : ESF_OUTSIDE_SCORE + remoteness;
    }
    if (inside)
        return;
    if (labels->inside)
        labels->inside[i] = false;
    if (labels->confidence && p->radius[unit] == 0)
        labels->confidence[i] = 0;
    if (labels->class_index && p->noise)
        labels->class_index[i] = ESF_NO_CLASS;
}

static void add_labels(const void *state, const float *rows, size_t count,
                       const esf_matches *matches, const esf_labels *labels) {
    const prepared_spheres *p = state;
    for (size_t i = 0; i < count; i++) {
        const uint32_t unit = matches->winner[i];
        if (labels->confidence)
            labels->confidence[i] = unit == ESF_NO_UNIT ? NAN : confidence_of(p, matches, i);
        if (p->companies && unit != ESF_NO_UNIT)
            judge_row(p, unit, matches->score[i], labels, i);
        else if (labels->outlier)
            labels->outlier[i] = NAN;
    }
    if (labels->probability)
        esf_memberships(&p->spheres, rows, count, labels->probability);
}

static void *new_workspace(const void *state, size_t rows, esf_arena *arena) {
    const prepared_spheres *p = state;
    workspace own = {.prototypes = p->prototypes.new_workspace(p->prototypes.state, rows, arena)};
    own.longer_rows = ESF_NEW(arena, float, p->companies ? rows : 0, p->spheres.columns + 1);
    own.company = ESF_NEW(arena, uint32_t, rows, 1);
    return esf_arena_copy(arena, &own, 1, sizeof own);
}

static esf_status label(const void *state, const float *rows, size_t count, void *memory,
                        const esf_labels *labels) {
    const prepared_spheres *p = state;
    const workspace *own = memory;
    const size_t d = p->spheres.columns;
    if (labels->outlier) {
        for (size_t i = 0; i < count; i++)
            memcpy(own->longer_rows + i * (d + 1), rows + i * d, d * sizeof *rows);
        ESF_TRY(
            esf_codebook_search(p->companies, own->longer_rows, count, &(esf_context){.threads = 1},
                                &(esf_matches){.winner = own->company, .score = labels->outlier}));
    }
    return p->prototypes.label(p->prototypes.state, rows, count, own->prototypes, labels);
}

static void release(void *state) {
    const prepared_spheres *p = state;
    if (p->prototypes.release)
        p->prototypes.release(p->prototypes.state);
    esf_codebook_free(p->companies);
}

static float value_or(const esf_model *model, const char *name, float otherwise) {
    return has_companies(model) ? *(const float *)esf_model_values(model, name) : otherwise;
}

static esf_status prepare(const esf_model *model, size_t expected_rows, const esf_context *context,
                          esf_arena *arena, esf_labeller *labeller) {
    prepared_spheres *p = ESF_NEW(arena, prepared_spheres, 1, 1);
    if (!p)
        return ESF_ERROR_MEMORY;
    *p = (prepared_spheres){
        .spheres = {.kernels = ESF_KERNELS(esf_exact_kernels, context->isa),
                    .codes = esf_model_values(model, "codes"),
                    .unit_class = esf_model_values(model, "unit.class"),
                    .count = esf_model_units(model),
                    .columns = esf_model_scaling(model)->columns,
                    .classes = esf_model_classes(model),
                    .dimension = value_or(model, "company.dimension", ESF_LEAST_DIMENSION)},
        .radius = esf_model_values(model, "unit.radius"),
        .confidence = esf_model_values(model, "unit.confidence"),
        .usual = value_or(model, "company.usual", 1),
        .noise = esf_model_marks_noise(model)};
    *labeller = (esf_labeller){
        .state = p, .new_workspace = new_workspace, .label = label, .release = release};
    const esf_extra_labels extra = {p, add_labels, .runner_up = true};
    ESF_TRY(
        esf_prototypes_prepare_with(model, expected_rows, context, extra, arena, &p->prototypes));
    labeller->block_rows = p->prototypes.block_rows;
    labeller->blocks_per_task = p->prototypes.blocks_per_task;
    const esf_tensor *companies = esf_model_tensor(model, "company.points");
    return companies
               ? esf_codebook_prepare(companies->values, companies->rows, companies->columns,
                                      ESF_METRIC_EUCLIDEAN, expected_rows, context, &p->companies)
               : ESF_OK;
}

const esf_network esf_sphere_network = {"sphere", check, outputs, prepare, esf_model_classes};
