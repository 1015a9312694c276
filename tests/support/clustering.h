/* Running automatic mode in tests. */
#ifndef ESF_TESTS_CLUSTERING_H
#define ESF_TESTS_CLUSTERING_H

#include "tests/support/harness.h"

/* The arrays last until the test ends. */
typedef struct test_clustering {
    esf_model *model;
    size_t n, classes;
    esf_labels labels; /* class_index, inside, confidence and outlier */
} test_clustering;

/* Clusters and labels unscaled rows. The caller frees the model. */
test_clustering test_cluster(const float *rows, size_t n, size_t d,
                             const esf_cluster_options *options, const esf_context *context);

esf_labels test_cluster_labels(const esf_model *model, const float *rows, size_t n);

/* The adjusted Rand index of the classes against row % blobs. */
double test_cluster_score(const test_clustering *result, size_t blobs);

/* With default options: so many classes, and at least that score. */
void test_expect_classes(const float *rows, size_t n, size_t d, size_t classes, double score);

/* Unit blobs whose centres step along the first column. */
float *test_blobs_in_line(uint64_t seed, size_t n, size_t d, size_t blobs, float step);

#endif
