#include "core/model/model.h"
#include "tests/support/harness.h"

#include <math.h>

static esf_dataset *unscaled(const float *rows, size_t n, size_t d) {
    esf_dataset *dataset = NULL;
    REQUIRE_OK(esf_dataset_from_floats(rows, n, d, ESF_SCALE_NONE, NULL, &dataset));
    return dataset;
}

static double silhouette(const float *rows, const int32_t *labels, size_t n, size_t d,
                         size_t sample_rows, esf_context context) {
    esf_dataset *dataset = unscaled(rows, n, d);
    double value;
    REQUIRE_OK(esf_silhouette(dataset, labels, sample_rows, 1, &context, &value));
    esf_dataset_free(dataset);
    return value;
}

static void silhouette_worked_by_hand(void) {
    const esf_context usual = {0};
    /* The widths are 7/9, 5/7, -1/6, 5/11, and 0 for the row alone in its class. */
    const float rows[] = {0, 2, 6, 12, 100, NAN, 3};
    const int32_t labels[] = {7, 7, 2, 2, 4, 7, -1};
    CU_ASSERT_DOUBLE_EQUAL(silhouette(rows, labels, 7, 1, 0, usual),
                           (7.0 / 9 + 5.0 / 7 - 1.0 / 6 + 5.0 / 11) / 5, 1e-6);
    CU_ASSERT(isnan(silhouette(rows, labels, 2, 1, 0, usual)));
    const float twins[] = {1, 1, 1, 1, 5};
    CU_ASSERT(silhouette(twins, labels, 5, 1, 0, usual) == 0);
}

static void silhouette_matches_scikit_learn_on_any_threads(void) {
    enum {
        N = 500
    };
    float rows[N][3];
    int32_t labels[N];
    for (int32_t i = 0; i < N; i++) {
        rows[i][0] = (float)(i * i % 17 + i % 3 * 10);
        rows[i][1] = (float)(i * 7 % 13);
        rows[i][2] = (float)(i % 5);
        labels[i] = i % 3;
    }
    const esf_context reference = {.isa = ESF_ISA_SCALAR, .threads = 1};
    const double whole = silhouette(*rows, labels, N, 3, N, reference);
    const double sampled = silhouette(*rows, labels, N, 3, 300, reference);
    CU_ASSERT_DOUBLE_EQUAL(whole, 0.13839545335860753, 1e-6);
    CU_ASSERT(sampled != whole && fabs(sampled - whole) < 0.03);
    for (size_t threads = 1; threads <= 5; threads++)
        CU_ASSERT(silhouette(*rows, labels, N, 3, 300, (esf_context){.threads = threads}) ==
                  sampled);
}

/* The first two rows are the prototypes; the others lie 5, 13 and (in one column) 2 from them. */
static void quantisation_error_worked_by_hand(void) {
    const float rows[] = {0, 0, 100, 100, 3, 4, 105, 88, NAN, 2, NAN, NAN};
    esf_dataset *dataset = unscaled(rows, 6, 2);
    float codes[4];
    esf_dataset_gather(dataset, (const size_t[]){0, 1}, 2, codes);
    esf_model *model = NULL;
    REQUIRE_OK(esf_model_create("compete", esf_dataset_scaling(dataset), &model));
    esf_model_set_tensor(model, "codes", ESF_FLOAT32, 2, 2, codes);
    REQUIRE_OK(esf_model_finish(model, &model));
    double error;
    REQUIRE_OK(esf_quantisation_error(model, dataset, NULL, &error));
    CU_ASSERT_DOUBLE_EQUAL(error, (5 + 13 + 2) / 5.0, 1e-4);
    esf_model_free(model);
    esf_dataset_free(dataset);
}

TEST_MAIN(TEST(silhouette_worked_by_hand), TEST(silhouette_matches_scikit_learn_on_any_threads),
          TEST(quantisation_error_worked_by_hand))
