/* Other levels of a saved network's classes, and memberships. */
#include "core/base/numbers.h"
#include "tests/support/clustering.h"
#include "tests/support/models.h"

#include <math.h>

enum {
    ROWS = 1200,
    COLUMNS = 3
};

/* Four blobs in two pairs: row % 2 is the pair. */
static float *paired_blobs(void) {
    const float centres[] = {0, 100, 12, 112};
    float *rows = test_blobs(1, ROWS, COLUMNS, 1, 0);
    for (size_t i = 0; i < ROWS; i++)
        rows[i * COLUMNS] += centres[i % 4];
    return rows;
}

static test_clustering cut_to(const esf_model *model, size_t classes, const float *rows) {
    test_clustering cut = {.n = ROWS, .classes = classes};
    REQUIRE_OK(esf_cut_classes(model, classes, NULL, &cut.model));
    cut.labels = test_cluster_labels(cut.model, rows, ROWS);
    return cut;
}

static void levels_nest_and_change_only_the_classes(void) {
    const float *rows = paired_blobs();
    const test_clustering trained = test_cluster(rows, ROWS, COLUMNS, NULL, NULL);
    REQUIRE(trained.classes == 4);
    const int32_t *coarser = TEST_NEW(int32_t, ROWS);
    for (size_t classes = 1; classes <= 12; classes++) {
        const test_clustering cut = cut_to(trained.model, classes, rows);
        CU_ASSERT_EQUAL(esf_model_classes(cut.model), classes);
        CU_ASSERT_EQUAL(esf_model_fact(cut.model, "classes")->number, (double)classes);
        CU_ASSERT_EQUAL(esf_model_tensor(cut.model, "tree.height") != NULL, classes > 1);
        int32_t *parent = TEST_NEW(int32_t, classes);
        for (size_t i = 0; i < ROWS; i++)
            parent[cut.labels.class_index[i]] = coarser[i];
        for (size_t i = 0; i < ROWS; i++) {
            CU_ASSERT_EQUAL(parent[cut.labels.class_index[i]], coarser[i]);
            CU_ASSERT_EQUAL(cut.labels.outlier[i], trained.labels.outlier[i]);
            CU_ASSERT(classes != 4 || cut.labels.class_index[i] == trained.labels.class_index[i]);
        }
        if (classes == 2)
            CU_ASSERT_EQUAL(test_cluster_score(&cut, 2), 1);
        coarser = cut.labels.class_index;
        esf_model_free(cut.model);
    }
    esf_model_free(trained.model);
}

static void finer_levels_find_what_was_joined(void) {
    const float *rows = paired_blobs();
    const esf_cluster_options options = {.seed = 1, .trials = 8, .classes = 2};
    const test_clustering trained = test_cluster(rows, ROWS, COLUMNS, &options, NULL);
    const test_clustering cut = cut_to(trained.model, 4, rows);
    CU_ASSERT_EQUAL(test_cluster_score(&cut, 4), 1);
    esf_model_free(cut.model);
    esf_model_free(trained.model);
}

static void a_speck_does_not_use_up_a_class(void) {
    float *rows = paired_blobs();
    for (size_t i = 0; i < 24; i++)
        rows[i * COLUMNS] = 900 + rows[i * COLUMNS + 1];
    const test_clustering trained = test_cluster(rows, ROWS, COLUMNS, NULL, NULL);
    REQUIRE(trained.classes == 5);
    const test_clustering cut = cut_to(trained.model, 2, rows);
    CU_ASSERT(test_cluster_score(&cut, 2) > 0.9);
    esf_model_free(cut.model);
    esf_model_free(trained.model);
}

static void impossible_levels_are_refused(void) {
    const test_clustering trained = test_cluster(paired_blobs(), 40, COLUMNS, NULL, NULL);
    const size_t spheres = esf_model_units(trained.model);
    esf_model *cut = NULL;
    EXPECT_ERROR(esf_cut_classes(NULL, 2, NULL, &cut), ESF_ERROR_ARGUMENT, "NULL");
    EXPECT_ERROR(esf_cut_classes(trained.model, 0, NULL, &cut), ESF_ERROR_ARGUMENT, "from 1 to");
    EXPECT_ERROR(esf_cut_classes(trained.model, spheres + 1, NULL, &cut), ESF_ERROR_ARGUMENT,
                 "spheres");
    REQUIRE_OK(esf_cut_classes(trained.model, spheres, NULL, &cut));
    CU_ASSERT_EQUAL(esf_model_classes(cut), spheres);
    esf_model_free(cut);
    esf_model_free(trained.model);
}

static float *memberships_of(const esf_model *model, const float *rows, size_t n) {
    const esf_labels labels = {.probability = TEST_NEW(float, n *esf_model_probabilities(model))};
    esf_dataset *dataset = NULL;
    REQUIRE_OK(esf_dataset_from_floats_scaled(rows, n, esf_model_scaling(model), NULL, &dataset));
    REQUIRE_OK(esf_predict(model, dataset, 0, n, NULL, &labels));
    esf_dataset_free(dataset);
    return labels.probability;
}

static void memberships_add_up_and_favour_the_class(void) {
    const float *rows = paired_blobs();
    const test_clustering trained = test_cluster(rows, ROWS, COLUMNS, NULL, NULL);
    REQUIRE(esf_model_probabilities(trained.model) == 4);
    const float *shares = memberships_of(trained.model, rows, ROWS);
    const int32_t *classes = trained.labels.class_index;
    for (size_t i = 0; i < ROWS; i++, shares += 4) {
        CU_ASSERT_DOUBLE_EQUAL(shares[0] + shares[1] + shares[2] + shares[3], 1, 1e-6);
        CU_ASSERT(shares[classes[i]] > 0.8F);
    }
    const float *blank = memberships_of(trained.model, (float[]){NAN, NAN, NAN}, 1);
    CU_ASSERT(isnan(blank[0]) && isnan(blank[3]));
    const float between[] = {(rows[0] + rows[2 * COLUMNS]) / 2, 0, 0};
    shares = memberships_of(trained.model, between, 1);
    CU_ASSERT(shares[classes[0]] > 0.1F && shares[classes[2]] > 0.1F && shares[classes[1]] < 0.01F);
    esf_model_free(trained.model);
}

TEST_MAIN(TEST(levels_nest_and_change_only_the_classes), TEST(finer_levels_find_what_was_joined),
          TEST(a_speck_does_not_use_up_a_class), TEST(impossible_levels_are_refused),
          TEST(memberships_add_up_and_favour_the_class))
