#include "core/prototype/prototypes.h"

#include "core/base/error.h"
#include "core/prototype/scan.h"

#include <math.h>
#include <string.h>

typedef struct {
    esf_codebook *codebook;
    size_t columns;
    double distance_unit;
    bool dot;
    const int32_t *unit_class;
    const float *unit_radius;
    esf_extra_labels extra;
} prepared_codes;

static esf_status check_classes(const esf_model *model, size_t units) {
    ESF_TRY(esf_model_require(model, "unit.class", ESF_INT32, units, 1));
    const char *const *names;
    const size_t named = esf_model_class_names(model, &names);
    const int32_t *unit_class = esf_model_values(model, "unit.class");
    for (size_t unit = 0; unit < units; unit++)
        if (unit_class[unit] < 0 || (size_t)unit_class[unit] >= (named ? named : units))
            return ESF_FAIL(ESF_ERROR_INPUT, "the model's unit %zu has an unknown class", unit);
    return ESF_OK;
}

esf_status esf_prototypes_check(const esf_model *model) {
    const size_t columns = esf_model_scaling(model)->columns;
    ESF_TRY(esf_model_require(model, "codes", ESF_FLOAT32, ESF_ANY_SIZE, columns));
    const size_t units = esf_model_tensor(model, "codes")->rows;
    const esf_tensor *tensors;
    const size_t count = esf_model_tensors(model, &tensors);
    for (const esf_tensor *tensor = tensors; tensor < tensors + count; tensor++)
        if (strncmp(tensor->name, "unit.", strlen("unit.")) == 0)
            ESF_TRY(esf_model_require(model, tensor->name, tensor->dtype, units, 1));
    if (esf_model_tensor(model, "unit.radius"))
        ESF_TRY(esf_model_require(model, "unit.radius", ESF_FLOAT32, units, 1));
    return esf_model_tensor(model, "unit.class") ? check_classes(model, units) : ESF_OK;
}

unsigned esf_prototypes_outputs(const esf_model *model) {
    return ESF_OUTPUT_UNIT | ESF_OUTPUT_DISTANCE |
           (esf_model_tensor(model, "unit.class") ? ESF_OUTPUT_CLASS : 0U) |
           (esf_model_tensor(model, "unit.radius") ? ESF_OUTPUT_INSIDE : 0U);
}

/* The cosine distance, kept within [0, 2] against rounding. NaN passes through. */
static double cosine_distance(float dot) {
    return dot > 1 ? 0 : dot < -1 ? 2 : 1 - (double)dot;
}

static void *new_matches(const void *state, size_t rows, esf_arena *arena) {
    (void)state;
    uint32_t *units = ESF_NEW(arena, uint32_t, rows, 2);
    float *scores = ESF_NEW(arena, float, rows, 2);
    if (!scores)
        return NULL;
    const esf_matches matches = {units, scores, units + rows, scores + rows};
    return esf_arena_copy(arena, &matches, 1, sizeof matches);
}

static void label_matches(const void *state, const esf_matches *matches, size_t count,
                          const esf_labels *labels) {
    const prepared_codes codes = *(const prepared_codes *)state;
    const esf_labels out = *labels;
    const uint32_t *winner = matches->winner;
    const float *score = matches->score;
    if (out.unit)
        memcpy(out.unit, winner, count * sizeof *winner);
    for (size_t i = 0; out.distance && i < count; i++)
        out.distance[i] =
            codes.dot ? cosine_distance(score[i]) : sqrtf(score[i]) * codes.distance_unit;
    for (size_t i = 0; out.class_index && i < count; i++)
        out.class_index[i] = winner[i] == ESF_NO_UNIT ? ESF_NO_CLASS : codes.unit_class[winner[i]];
    for (size_t i = 0; out.inside && i < count; i++)
        out.inside[i] = winner[i] != ESF_NO_UNIT &&
                        score[i] <= codes.unit_radius[winner[i]] * codes.unit_radius[winner[i]];
}

static esf_status label_block(const void *state, const float *rows, size_t count, void *workspace,
                              const esf_labels *labels) {
    const prepared_codes codes = *(const prepared_codes *)state;
    const esf_labels out = *labels;
    esf_matches matches = *(const esf_matches *)workspace;
    if (!codes.extra.runner_up || !(out.confidence || out.probability))
        matches = (esf_matches){.winner = matches.winner, .score = matches.score};
    ESF_TRY(
        esf_codebook_search(codes.codebook, rows, count, &(esf_context){.threads = 1}, &matches));
    esf_unmatch_blank_rows(rows, count, codes.columns, &matches);
    label_matches(state, &matches, count, labels);
    if (codes.extra.add)
        codes.extra.add(codes.extra.state, rows, count, &matches, labels);
    return ESF_OK;
}

static void release(void *state) {
    esf_codebook_free(((prepared_codes *)state)->codebook);
}

esf_status esf_prototypes_prepare_with(const esf_model *model, size_t expected_rows,
                                       const esf_context *context, esf_extra_labels extra,
                                       esf_arena *arena, esf_labeller *labeller) {
    const esf_tensor *tensor = esf_model_tensor(model, "codes");
    prepared_codes *codes = ESF_NEW(arena, prepared_codes, 1, 1);
    if (!codes)
        return ESF_ERROR_MEMORY;
    *codes = (prepared_codes){.columns = tensor->columns,
                              .distance_unit = esf_model_scaling(model)->distance_unit,
                              .dot = esf_model_fact_is(model, "metric", "dot"),
                              .unit_class = esf_model_values(model, "unit.class"),
                              .unit_radius = esf_model_values(model, "unit.radius"),
                              .extra = extra};
    *labeller = (esf_labeller){.state = codes,
                               .block_rows = esf_scan_block_rows(codes->columns),
                               .blocks_per_task = 1,
                               .new_workspace = new_matches,
                               .label = label_block,
                               .label_matches = label_matches,
                               .release = release};
    return esf_codebook_prepare(tensor->values, tensor->rows, tensor->columns,
                                codes->dot ? ESF_METRIC_DOT : ESF_METRIC_EUCLIDEAN, expected_rows,
                                context, &codes->codebook);
}

esf_status esf_prototypes_prepare(const esf_model *model, size_t expected_rows,
                                  const esf_context *context, esf_arena *arena,
                                  esf_labeller *labeller) {
    return esf_prototypes_prepare_with(model, expected_rows, context, (esf_extra_labels){0}, arena,
                                       labeller);
}
