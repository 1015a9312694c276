#include "tests/support/maps.h"

#include "core/model/model.h"
#include "tests/support/harness.h"

#include <string.h>

esf_dataset *test_dataset(const float *rows, size_t n, size_t d, esf_scale scale) {
    esf_dataset *dataset = NULL;
    REQUIRE_OK(esf_dataset_from_floats(rows, n, d, scale, NULL, &dataset));
    return dataset;
}

esf_dataset *test_dataset_as_it_is(const float *rows, size_t n, size_t d) {
    double *ones = TEST_NEW(double, d);
    for (size_t j = 0; j < d; j++)
        ones[j] = 1;
    const esf_scaling scaling = {ESF_SCALE_NONE, d, NULL, TEST_NEW(double, d), ones, 1};
    esf_dataset *dataset = NULL;
    REQUIRE_OK(esf_dataset_from_floats_scaled(rows, n, &scaling, NULL, &dataset));
    return dataset;
}

double test_figure(const esf_model *model, const char *name) {
    const esf_fact *fact = esf_model_fact(model, name);
    REQUIRE(fact != NULL);
    return fact->number;
}

uint32_t *test_units(const esf_model *model, const esf_dataset *dataset) {
    const size_t n = esf_dataset_rows(dataset);
    uint32_t *units = TEST_NEW(uint32_t, n);
    REQUIRE_OK(esf_predict(model, dataset, 0, n, NULL, &(esf_labels){.unit = units}));
    return units;
}

bool test_same_models(const esf_model *model, const esf_model *other) {
    const esf_tensor *tensors;
    const size_t tensor_count = esf_model_tensors(model, &tensors);
    for (const esf_tensor *own = tensors; own < tensors + tensor_count; own++) {
        REQUIRE_OK(esf_model_require(other, own->name, own->dtype, own->rows, own->columns));
        if (memcmp(own->values, esf_model_values(other, own->name),
                   own->rows * own->columns * esf_dtype_bytes(own->dtype)) != 0)
            return false;
    }
    const esf_fact *facts;
    const size_t fact_count = esf_model_facts(model, &facts);
    for (const esf_fact *own = facts; own < facts + fact_count; own++)
        if (!own->text && own->number != test_figure(other, own->name))
            return false;
    return true;
}
