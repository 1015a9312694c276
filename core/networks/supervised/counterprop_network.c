#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/networks/supervised/examples.h"
#include "core/prototype/prototypes.h"

#include <math.h>
#include <string.h>

static esf_status check(const esf_model *model) {
    size_t classes;
    ESF_TRY(esf_supervised_check(model, &classes));
    ESF_TRY(esf_prototypes_check(model));
    const size_t units = esf_model_tensor(model, "codes")->rows;
    if (!classes)
        return esf_model_require(model, "unit.value", ESF_FLOAT64, units, 1);
    if (esf_model_tensor(model, "class_shares"))
        ESF_TRY(esf_model_require(model, "class_shares", ESF_FLOAT32, units, classes));
    ESF_TRY(esf_model_require(model, "unit.class", ESF_INT32, units, 1));
    return esf_model_require(model, "unit.confidence", ESF_FLOAT32, units, 1);
}

static unsigned outputs(const esf_model *model) {
    return esf_prototypes_outputs(model) |
           (esf_model_fact_is(model, "task", "regress") ? ESF_OUTPUT_VALUE : ESF_OUTPUT_CONFIDENCE);
}

typedef struct {
    size_t classes;
    const int32_t *unit_class;
    const float *confidence;
    const double *value;
    const float *shares; /* may be NULL */
} output_layer;

/* Where a unit keeps the share of its commonest class only, the others divide the rest evenly. */
static void set_probabilities(const output_layer *layer, uint32_t unit, float *probability) {
    if (layer->shares && unit != ESF_NO_UNIT) {
        memcpy(probability, layer->shares + unit * layer->classes,
               layer->classes * sizeof *probability);
        return;
    }
    const float confidence = unit == ESF_NO_UNIT ? NAN : layer->confidence[unit];
    const float rest = (1 - confidence) / (float)esf_max(layer->classes - 1, 1);
    for (size_t i = 0; i < layer->classes; i++)
        probability[i] = rest;
    if (unit != ESF_NO_UNIT)
        probability[layer->unit_class[unit]] = confidence;
}

static void add_outputs(const void *state, const float *rows, size_t count,
                        const esf_matches *matches, const esf_labels *labels) {
    (void)rows;
    const output_layer *layer = state;
    for (size_t i = 0; i < count; i++) {
        const uint32_t unit = matches->winner[i];
        if (labels->value)
            labels->value[i] = unit == ESF_NO_UNIT ? NAN : layer->value[unit];
        if (labels->confidence)
            labels->confidence[i] = unit == ESF_NO_UNIT ? NAN : layer->confidence[unit];
        if (labels->probability)
            set_probabilities(layer, unit, labels->probability + i * layer->classes);
    }
}

static size_t probabilities(const esf_model *model) {
    return outputs(model) & ESF_OUTPUT_CONFIDENCE ? esf_model_class_names(model, NULL) : 0;
}

static esf_status prepare(const esf_model *model, size_t expected_rows, const esf_context *context,
                          esf_arena *arena, esf_labeller *labeller) {
    const output_layer layer = {probabilities(model), esf_model_values(model, "unit.class"),
                                esf_model_values(model, "unit.confidence"),
                                esf_model_values(model, "unit.value"),
                                esf_model_values(model, "class_shares")};
    const esf_extra_labels extra = {esf_arena_copy(arena, &layer, 1, sizeof layer),
                                    .add = add_outputs};
    return esf_prototypes_prepare_with(model, expected_rows, context, extra, arena, labeller);
}

const esf_network esf_counterprop_network = {"counterprop", check, outputs, prepare, probabilities};
