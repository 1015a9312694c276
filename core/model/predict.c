#include "core/base/call.h"
#include "core/model/labels.h"
#include "core/model/model.h"

#include <string.h>

static bool same_scaling(const esf_scaling *a, const esf_scaling *b) {
    return a->scale == b->scale && a->columns == b->columns &&
           memcmp(a->offset, b->offset, a->columns * sizeof *a->offset) == 0 &&
           memcmp(a->factor, b->factor, a->columns * sizeof *a->factor) == 0;
}

esf_status esf_predict(const esf_model *model, const esf_dataset *dataset, size_t first,
                       size_t count, const esf_context *context, const esf_labels *labels) {
    const size_t rows = esf_dataset_rows(dataset);
    if (first > rows || count > rows - first)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%zu rows from row %zu were asked for, of only %zu",
                        count, first, rows);
    if (!same_scaling(esf_model_scaling(model), esf_dataset_scaling(dataset)))
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "the dataset is not scaled as the model's was: make it with "
                        "esf_dataset_from_table_scaled or esf_dataset_from_floats_scaled");
    const esf_labels wanted = esf_labels_among(labels, esf_model_outputs(model));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    return esf_call_end(&call, esf_model_implementation(model)->predict(
                                   model, dataset, first, count, &call.context, &wanted));
}
