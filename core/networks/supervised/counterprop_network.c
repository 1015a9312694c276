#include "core/base/error.h"
#include "core/networks/supervised/examples.h"
#include "core/prototype/prototypes.h"

#include <math.h>

static esf_status check(const esf_model *model) {
    size_t classes;
    ESF_TRY(esf_supervised_check(model, &classes));
    ESF_TRY(esf_prototypes_check(model));
    const size_t units = esf_model_tensor(model, "codes")->rows;
    if (!classes)
        return esf_model_require(model, "unit.value", ESF_FLOAT64, units, 1);
    ESF_TRY(esf_model_require(model, "unit.class", ESF_INT32, units, 1));
    return esf_model_require(model, "unit.confidence", ESF_FLOAT32, units, 1);
}

static unsigned outputs(const esf_model *model) {
    return esf_prototypes_outputs(model) |
           (esf_model_fact_is(model, "task", "regress") ? ESF_OUTPUT_VALUE : ESF_OUTPUT_CONFIDENCE);
}

static void add_outputs(const esf_model *model, const esf_scan_block *block,
                        const esf_labels *labels) {
    const double *value = esf_model_values(model, "unit.value");
    const float *confidence = esf_model_values(model, "unit.confidence");
    for (size_t i = 0; i < block->count; i++) {
        const uint32_t unit = block->matches.winner[i];
        if (labels->value)
            labels->value[i] = unit == ESF_NO_UNIT ? NAN : value[unit];
        if (labels->confidence)
            labels->confidence[i] = unit == ESF_NO_UNIT ? NAN : confidence[unit];
    }
}

static esf_status predict(const esf_model *model, const esf_dataset *dataset, size_t first,
                          size_t count, const esf_context *context, const esf_labels *labels) {
    return esf_prototypes_predict_with(model, dataset, first, count, context, labels,
                                       (esf_extra_labels){.add = add_outputs});
}

const esf_network esf_counterprop_network = {"counterprop", check, outputs, predict};
