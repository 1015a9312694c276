#include "core/prototype/prototypes.h"

#include "core/base/error.h"
#include "core/model/labels.h"

#include <math.h>
#include <string.h>

typedef struct {
    const esf_model *model;
    const esf_labels *labels;
    size_t first;
    esf_extra_labels extra;
    bool dot;
    const int32_t *unit_class;
    const float *unit_radius;
} label_job;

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

static esf_status label_block(void *argument, const esf_scan_block *block) {
    const label_job *job = argument;
    const esf_labels out = esf_labels_from(job->labels, block->first - job->first);
    const uint32_t *winner = block->matches.winner;
    const float *score = block->matches.score;
    const double distance_unit = esf_model_scaling(job->model)->distance_unit;
    if (out.unit)
        memcpy(out.unit, winner, block->count * sizeof *winner);
    for (size_t i = 0; out.distance && i < block->count; i++)
        out.distance[i] = job->dot ? cosine_distance(score[i]) : sqrtf(score[i]) * distance_unit;
    for (size_t i = 0; out.class_index && job->unit_class && i < block->count; i++)
        out.class_index[i] = winner[i] == ESF_NO_UNIT ? ESF_NO_CLASS : job->unit_class[winner[i]];
    for (size_t i = 0; out.inside && job->unit_radius && i < block->count; i++)
        out.inside[i] = winner[i] != ESF_NO_UNIT &&
                        score[i] <= job->unit_radius[winner[i]] * job->unit_radius[winner[i]];
    if (job->extra.add)
        job->extra.add(job->model, block, &out);
    return ESF_OK;
}

esf_status esf_prototypes_predict_with(const esf_model *model, const esf_dataset *dataset,
                                       size_t first, size_t count, const esf_context *context,
                                       const esf_labels *labels, esf_extra_labels extra) {
    label_job job = {model,
                     labels,
                     first,
                     extra,
                     esf_model_fact_is(model, "metric", "dot"),
                     esf_model_values(model, "unit.class"),
                     esf_model_values(model, "unit.radius")};
    const esf_tensor *codes = esf_model_tensor(model, "codes");
    const esf_scan scan = {.dataset = dataset,
                           .first = first,
                           .count = count,
                           .codes = codes->values,
                           .units = codes->rows,
                           .metric = job.dot ? ESF_METRIC_DOT : ESF_METRIC_EUCLIDEAN,
                           .runner_up = extra.runner_up,
                           .phase = "label",
                           .visit = label_block,
                           .job = &job};
    return esf_scan_dataset(&scan, context);
}

esf_status esf_prototypes_predict(const esf_model *model, const esf_dataset *dataset, size_t first,
                                  size_t count, const esf_context *context,
                                  const esf_labels *labels) {
    return esf_prototypes_predict_with(model, dataset, first, count, context, labels,
                                       (esf_extra_labels){0});
}
