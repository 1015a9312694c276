#include "core/networks/supervised/scaled_rows.h"

#include "core/base/call.h"
#include "core/data/scaled_rows.h"
#include "core/model/model.h"

esf_status esf_predict_scaled_rows(const esf_model *model, const float *rows, size_t count,
                                   const esf_context *context, const esf_labels *labels) {
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    esf_dataset *dataset = NULL;
    esf_status status = esf_dataset_of_scaled_rows(rows, count, esf_model_scaling(model),
                                                   &call.context, &arena, &dataset);
    if (status == ESF_OK)
        status = esf_model_implementation(model)->predict(model, dataset, 0, count, &call.context,
                                                          labels);
    esf_dataset_free(dataset);
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}
