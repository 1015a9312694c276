#include "tests/support/models.h"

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
    const esf_scaling scaling = {ESF_SCALE_NONE,      d,    NULL,
                                 TEST_NEW(double, d), ones, .distance_unit = 1};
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

const void *test_values(const esf_model *model, const char *name) {
    const void *values = esf_model_values(model, name);
    REQUIRE(values != NULL);
    return values;
}

bool test_same_tensors(const esf_model *model, const esf_model *other) {
    const esf_tensor *own, *others;
    const size_t count = esf_model_tensors(model, &own);
    bool same = esf_model_tensors(other, &others) == count;
    for (size_t i = 0; same && i < count; i++)
        same = esf_model_require(other, own[i].name, own[i].dtype, own[i].rows, own[i].columns) ==
                   ESF_OK &&
               memcmp(own[i].values, others[i].values, esf_tensor_bytes(&own[i])) == 0;
    return same;
}

bool test_same_models(const esf_model *model, const esf_model *other) {
    const esf_fact *own, *others;
    const size_t count = esf_model_facts(model, &own);
    bool same = esf_model_facts(other, &others) == count && test_same_tensors(model, other);
    for (size_t i = 0; same && i < count; i++)
        same = own[i].text ? esf_model_fact_is(other, own[i].name, own[i].text)
                           : own[i].number == test_figure(other, own[i].name);
    return same;
}
