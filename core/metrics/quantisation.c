#include "core/base/call.h"
#include "core/esfera/metrics.h"
#include "core/esfera/predictor.h"

#include <math.h>

typedef struct {
    double sum;
    size_t rows;
} distance_sum;

static esf_status add_distances(void *user, const esf_labels *labels, size_t first, size_t count) {
    (void)first;
    distance_sum *total = user;
    for (size_t row = 0; row < count; row++) {
        if (!isnan(labels->distance[row])) {
            total->sum += labels->distance[row];
            total->rows++;
        }
    }
    return ESF_OK;
}

esf_status esf_quantisation_error(const esf_model *model, const esf_dataset *dataset,
                                  const esf_context *context, double *error) {
    if (!model || !dataset || !error)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the model, the dataset or the error's place is NULL");
    if (!(esf_model_outputs(model) & ESF_OUTPUT_DISTANCE))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "a %s model has no prototypes to measure distances to",
                        esf_model_network(model));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    distance_sum total = {0};
    const esf_status status = esf_predict_blocks(model, dataset, ESF_OUTPUT_DISTANCE, &call.context,
                                                 add_distances, &total);
    if (status == ESF_OK)
        *error = total.rows > 0 ? total.sum / (double)total.rows : NAN;
    return esf_call_end(&call, status);
}
