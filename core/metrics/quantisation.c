#include "core/base/arena.h"
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/esfera/metrics.h"
#include "core/esfera/predictor.h"

#include <math.h>

enum {
    BLOCK_ROWS = 1 << 19
};

static esf_status mean_distance(const esf_predictor *predictor, const esf_dataset *dataset,
                                const esf_context *context, esf_arena *arena, double *mean) {
    const size_t n = esf_dataset_rows(dataset);
    const esf_labels labels = {.distance = ESF_NEW(arena, double, esf_min(n, BLOCK_ROWS), 1)};
    if (!labels.distance)
        return ESF_ERROR_MEMORY;
    double sum = 0;
    size_t matched = 0;
    for (size_t first = 0; first < n; first += BLOCK_ROWS) {
        const size_t count = esf_min(n - first, BLOCK_ROWS);
        ESF_TRY(esf_predictor_label(predictor, dataset, first, count, context, &labels));
        for (size_t row = 0; row < count; row++) {
            if (!isnan(labels.distance[row])) {
                sum += labels.distance[row];
                matched++;
            }
        }
    }
    *mean = matched > 0 ? sum / (double)matched : NAN;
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
    esf_arena arena = {0};
    esf_predictor *predictor = NULL;
    esf_status status = esf_predictor_create(model, esf_dataset_rows(dataset), context, &predictor);
    if (status == ESF_OK)
        status = mean_distance(predictor, dataset, &call.context, &arena, error);
    esf_predictor_free(predictor);
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}
