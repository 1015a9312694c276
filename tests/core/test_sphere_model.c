/* What a sphere model says of rows, and how training copes with odd tables. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/model/model.h"
#include "tests/support/clustering.h"
#include "tests/support/models.h"

#include <math.h>
#include <string.h>

static double share_inside(const esf_model *model, const float *rows, size_t n) {
    const esf_labels labels = test_cluster_labels(model, rows, n);
    size_t inside = 0;
    for (size_t i = 0; i < n; i++)
        inside += labels.inside[i];
    return (double)inside / (double)n;
}

static void fresh_rows_are_inside_and_outliers_are_not(void) {
    const size_t columns[] = {1, 2, 5, 40};
    const size_t n = 1500;
    for (size_t run = 0; run < ESF_COUNT_OF(columns); run++) {
        const size_t d = columns[run];
        float *rows = test_blobs(run, 4 * n, d, 3, 5);
        const test_clustering result = test_cluster(rows, n, d, NULL, NULL);
        const double ordinary = share_inside(result.model, rows + n * d, 3 * n);
        CU_ASSERT(ordinary > 0.975 && ordinary < 0.9995);
        for (size_t i = 0; i < n; i++)
            rows[i * d] += d == 1 ? 40 : 25;
        CU_ASSERT(share_inside(result.model, rows, n) < 0.01);
        esf_model_free(result.model);
    }
}

static void confidence_falls_at_borders_and_far_away(void) {
    float *rows = test_blobs(1, 3000, 2, 1, 0);
    for (size_t i = 0; i < 3000; i++)
        rows[2 * i] += i % 2 ? 2 : -2;
    const test_clustering result = test_cluster(rows, 3000, 2, NULL, NULL);
    double sums[2][2] = {{0}};
    for (size_t i = 0; i < 3000; i++) {
        const bool right = result.labels.class_index[i] == result.labels.class_index[i % 2];
        CU_ASSERT(result.labels.confidence[i] >= 0 && result.labels.confidence[i] <= 1);
        sums[right][0] += result.labels.confidence[i];
        sums[right][1]++;
    }
    CU_ASSERT(sums[0][0] / sums[0][1] < sums[1][0] / sums[1][1] - 0.1);
    const float fresh[] = {-2, 0, 30, 30, NAN, NAN};
    const esf_labels labels = test_cluster_labels(result.model, fresh, 3);
    CU_ASSERT(labels.confidence[0] > 0.95F && labels.confidence[1] < 0.05F);
    CU_ASSERT(isnan(labels.confidence[2]) && labels.class_index[2] == ESF_NO_CLASS);
    esf_model_free(result.model);
}

static void the_tree_joins_the_closest_first(void) {
    const float centres[] = {0, 0, 0, 9, 9, 80};
    float *rows = test_blobs(2, 1200, 2, 1, 0);
    for (size_t i = 0; i < 1200; i++)
        rows[2 * i] += centres[i % 6];
    const test_clustering result = test_cluster(rows, 1200, 2, NULL, NULL);
    REQUIRE(result.classes == 3);
    const int32_t *classes = result.labels.class_index;
    CU_ASSERT(classes[0] == 0 && classes[3] == 1 && classes[5] == 2);
    const int32_t *children = esf_model_values(result.model, "tree.children");
    const float *height = esf_model_values(result.model, "tree.height");
    CU_ASSERT(children[0] + children[1] == 1 && children[2] + children[3] == 5);
    CU_ASSERT(height[0] < height[1]);
    esf_model_set_tensor(result.model, "tree.children", ESF_INT32, 2, 2, (int32_t[]){0, 3, 1, 2});
    esf_model *finished = NULL;
    EXPECT_ERROR(esf_model_finish(result.model, &finished), ESF_ERROR_INPUT, "not a tree");
}

static void threads_and_kernels_change_nothing(void) {
    const size_t n = 1007;
    float *rows = test_blobs(3, n, 7, 5, 2);
    memcpy(rows, rows + 700, 700 * sizeof *rows);
    const esf_context reference = {.isa = ESF_ISA_SCALAR, .threads = 1};
    const test_clustering first = test_cluster(rows, n, 7, NULL, &reference);
    for (size_t threads = 1; threads <= 8; threads += threads < 3 ? 1 : 5) {
        const test_clustering again =
            test_cluster(rows, n, 7, NULL, &(esf_context){.threads = threads});
        CU_ASSERT(test_same_models(first.model, again.model));
        esf_model_free(again.model);
    }
    esf_model_free(first.model);
}

/* Few rows with few distinct values, some missing. Every row that has a cell gets a class. */
static void odd_tables_are_labelled(void) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        esf_random random = esf_random_stream(seed, "odd", 0);
        const size_t n = 1 + esf_random_below(&random, seed % 2 ? 6 : 90);
        const size_t d = 1 + esf_random_below(&random, seed % 5 ? 3 : 40);
        const size_t levels = 1 + esf_random_below(&random, 7);
        float *rows = test_allocate(n * d, sizeof *rows);
        for (size_t cell = d; cell < n * d; cell++) {
            const size_t level = esf_random_below(&random, levels + (seed % 3 == 0));
            rows[cell] = level < levels ? (float)(level * level) : NAN;
        }
        const esf_cluster_options options = {.seed = seed, .trials = 1 + seed % 4};
        const test_clustering result = test_cluster(rows, n, d, &options, NULL);
        CU_ASSERT(result.classes >= 1 && (levels > 1 || result.classes == 1));
        for (size_t i = 0; i < n; i++)
            CU_ASSERT(isnan(rows[i * d]) ||
                      (result.labels.class_index[i] >= 0 && result.labels.outlier[i] >= 0));
        esf_model_free(result.model);
    }
}

static void piles_of_equal_rows_are_classes(void) {
    float rows[600];
    for (size_t i = 0; i < 600; i++)
        rows[i] = (float)(i / 2 % 3 * (1 + i % 2));
    const test_clustering result = test_cluster(rows, 300, 2, NULL, NULL);
    CU_ASSERT_EQUAL(test_cluster_score(&result, 3), 1);
    CU_ASSERT_EQUAL(share_inside(result.model, rows, 300), 1);
    esf_model_free(result.model);
}

static void each_row_can_be_a_class(void) {
    const float rows[] = {0, 1, 3, 7, 8};
    const test_clustering result = test_cluster(
        rows, 5, 1, &(esf_cluster_options){.seed = 1, .trials = 8, .classes = 5}, NULL);
    CU_ASSERT(result.classes == 5 && test_cluster_score(&result, 5) == 1);
    esf_model_free(result.model);
}

static bool cancel(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user, (void)phase, (void)done, (void)total;
    return false;
}

static void bad_requests_are_refused(void) {
    const float rows[] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 4, 4, 4};
    esf_dataset *dataset = NULL;
    esf_model *model = NULL;
    REQUIRE_OK(
        esf_dataset_from_floats(rows, ESF_COUNT_OF(rows), 1, ESF_SCALE_NONE, NULL, &dataset));
    EXPECT_ERROR(esf_cluster(NULL, NULL, NULL, &model), ESF_ERROR_ARGUMENT, "NULL");
    EXPECT_ERROR(esf_cluster(dataset, &(esf_cluster_options){.seed = 1, .trials = 0, .classes = 0},
                             NULL, &model),
                 ESF_ERROR_ARGUMENT, "trials");
    EXPECT_ERROR(esf_cluster(dataset,
                             &(esf_cluster_options){.seed = 1, .trials = 8, .classes = 1001}, NULL,
                             &model),
                 ESF_ERROR_ARGUMENT, "up to 1000");
    EXPECT_ERROR(esf_cluster(dataset, &(esf_cluster_options){.seed = 1, .trials = 8, .classes = 6},
                             NULL, &model),
                 ESF_ERROR_INPUT, "only 5");
    CU_ASSERT_EQUAL(
        esf_cluster(dataset, NULL, &(esf_context){.threads = 1, .progress = cancel}, &model),
        ESF_ERROR_CANCELLED);
    CU_ASSERT_PTR_NULL(model);
    esf_dataset_free(dataset);
}

static bool stop_when_halving(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user, (void)done, (void)total;
    return strcmp(phase, "halving") != 0;
}

static void halving_into_many_classes_can_be_cancelled(void) {
    esf_dataset *dataset = test_dataset(test_blobs(1, 600, 2, 1, 0), 600, 2, ESF_SCALE_NONE);
    esf_cluster_options options = esf_cluster_defaults();
    options.classes = 100;
    esf_model *model;
    EXPECT_ERROR(
        esf_cluster(dataset, &options, &(esf_context){.progress = stop_when_halving}, &model),
        ESF_ERROR_CANCELLED, "cancelled");
    esf_dataset_free(dataset);
}

TEST_MAIN(TEST(halving_into_many_classes_can_be_cancelled),
          TEST(fresh_rows_are_inside_and_outliers_are_not),
          TEST(confidence_falls_at_borders_and_far_away), TEST(the_tree_joins_the_closest_first),
          TEST(threads_and_kernels_change_nothing), TEST(odd_tables_are_labelled),
          TEST(piles_of_equal_rows_are_classes), TEST(each_row_can_be_a_class),
          TEST(bad_requests_are_refused))
