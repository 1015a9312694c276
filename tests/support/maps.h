/* For the tests of maps and competitive layers. Each call ends the test if it fails. */
#ifndef ESF_TESTS_MAPS_H
#define ESF_TESTS_MAPS_H

#include <esfera.h>

esf_dataset *test_dataset(const float *rows, size_t n, size_t d, esf_scale scale);
/* With offsets of 0 and factors of 1, so that codes are in the rows' own units. */
esf_dataset *test_dataset_as_it_is(const float *rows, size_t n, size_t d);

double test_figure(const esf_model *model, const char *name);
/* Each row's winner. Freed when the test ends. */
uint32_t *test_units(const esf_model *model, const esf_dataset *dataset);
/* Whether all tensors and numeric facts are the same, bit for bit. */
bool test_same_models(const esf_model *model, const esf_model *other);

#endif
