#include "tests/support/clustering.h"

static const esf_context ONE_THREAD = {.threads = 1};

esf_labels test_cluster_labels(const esf_model *model, const float *rows, size_t n) {
    const esf_labels labels = {.class_index = TEST_NEW(int32_t, n),
                               .inside = TEST_NEW(bool, n),
                               .confidence = TEST_NEW(float, n),
                               .outlier = TEST_NEW(float, n)};
    esf_dataset *dataset = NULL;
    REQUIRE_OK(
        esf_dataset_from_floats_scaled(rows, n, esf_model_scaling(model), &ONE_THREAD, &dataset));
    REQUIRE_OK(esf_predict(model, dataset, 0, n, &ONE_THREAD, &labels));
    esf_dataset_free(dataset);
    return labels;
}

test_clustering test_cluster(const float *rows, size_t n, size_t d,
                             const esf_cluster_options *options, const esf_context *context) {
    test_clustering result = {.n = n};
    esf_dataset *dataset = NULL;
    REQUIRE_OK(esf_dataset_from_floats(rows, n, d, ESF_SCALE_NONE, &ONE_THREAD, &dataset));
    REQUIRE_OK(esf_cluster(dataset, options, context ? context : &ONE_THREAD, &result.model));
    esf_dataset_free(dataset);
    result.classes = (size_t)esf_model_fact(result.model, "classes")->number;
    result.labels = test_cluster_labels(result.model, rows, n);
    return result;
}

double test_cluster_score(const test_clustering *result, size_t blobs) {
    int32_t *truth = TEST_NEW(int32_t, result->n);
    for (size_t i = 0; i < result->n; i++)
        truth[i] = (int32_t)(i % blobs);
    double index = 0;
    REQUIRE_OK(esf_adjusted_rand_index(truth, result->labels.class_index, result->n, &index));
    return index;
}

void test_expect_classes(const float *rows, size_t n, size_t d, size_t classes, double score) {
    const test_clustering result = test_cluster(rows, n, d, NULL, NULL);
    CU_ASSERT_EQUAL(result.classes, classes);
    CU_ASSERT(test_cluster_score(&result, classes) >= score);
    esf_model_free(result.model);
}

float *test_blobs_in_line(uint64_t seed, size_t n, size_t d, size_t blobs, float step) {
    float *rows = test_blobs(seed, n, d, 1, 0);
    for (size_t i = 0; i < n; i++)
        rows[i * d] += step * (float)(i % blobs);
    return rows;
}
