/* Datasets and models in tests. Each call ends the test if it fails. */
#ifndef ESF_TESTS_MODELS_H
#define ESF_TESTS_MODELS_H

#include <esfera.h>

esf_dataset *test_dataset(const float *rows, size_t n, size_t d, esf_scale scale);
/* With offsets of 0 and factors of 1, so that codes are in the rows' own units. */
esf_dataset *test_dataset_as_it_is(const float *rows, size_t n, size_t d);

double test_figure(const esf_model *model, const char *name);
const void *test_values(const esf_model *model, const char *name);
/* Each row's winner. Freed when the test ends. */
uint32_t *test_units(const esf_model *model, const esf_dataset *dataset);
/* Both compare bit for bit. The same model has the same facts too, such as its seed. */
bool test_same_tensors(const esf_model *model, const esf_model *other);
bool test_same_models(const esf_model *model, const esf_model *other);

#endif
