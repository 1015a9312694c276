#include "core/model/model.h"
#include "tests/support/harness.h"
#include "tests/support/models.h"

#include <math.h>
#include <string.h>

enum {
    ROWS = 6
};

/* They are won by units 0, 0, 1, 1, none and 0. */
static const float CELLS[ROWS] = {0, 1, 9, 11, NAN, 2};

/* Counterpropagation with units at 0 and 10, which answer owl and ant, or else 1 and 3. */
static esf_model *two_units(const esf_dataset *dataset, bool classify) {
    esf_model *model = NULL;
    REQUIRE_OK(esf_model_create("counterprop", esf_dataset_scaling(dataset), &model));
    esf_model_set_tensor(model, "codes", ESF_FLOAT32, 2, 1, (float[]){0, 10});
    esf_model_set_text(model, ESF_SETTING, "task", classify ? "classify" : "regress");
    if (classify) {
        esf_model_set_class_names(model, (const char *[]){"ant", "owl"}, 2);
        esf_model_set_tensor(model, "unit.class", ESF_INT32, 2, 1, (int32_t[]){1, 0});
        esf_model_set_tensor(model, "unit.confidence", ESF_FLOAT32, 2, 1, (float[]){1, 1});
    } else {
        esf_model_set_tensor(model, "unit.value", ESF_FLOAT64, 2, 1, (double[]){1, 3});
    }
    REQUIRE_OK(esf_model_finish(model, &model));
    return model;
}

static void classes_are_matched_by_name(void) {
    esf_dataset *dataset = test_dataset_as_it_is(CELLS, ROWS, 1);
    esf_model *model = two_units(dataset, true);
    const esf_target known = {.rows = ROWS,
                              .class_of_row = (int32_t[]){0, 1, 2, 2, 0, ESF_NO_CLASS},
                              .classes = 3,
                              .class_names = (const char *[]){"owl", "bee", "ant"}};
    esf_evaluation *evaluation = NULL;
    REQUIRE_OK(esf_evaluate(model, dataset, &known, NULL, &evaluation));
    esf_fact scores[ESF_MAX_SCORES];
    size_t count = 0;
    REQUIRE_OK(esf_evaluation_scores(evaluation, true, scores, &count));
    REQUIRE(count == 5);
    CU_ASSERT(strcmp(scores[0].name, "accuracy") == 0 && scores[0].number == 0.75);
    CU_ASSERT(strcmp(scores[1].name, "baseline_accuracy") == 0 && scores[1].number == 0.5);
    CU_ASSERT(strcmp(scores[2].name, "balanced_accuracy") == 0 && scores[2].number == 2.0 / 3);
    CU_ASSERT_STRING_EQUAL(scores[3].name, "ari");
    CU_ASSERT_DOUBLE_EQUAL(scores[3].number, 4.0 / 7, 1e-15);
    uint64_t counts[6];
    REQUIRE(esf_evaluation_known_classes(evaluation, NULL) == 3);
    REQUIRE_OK(esf_evaluation_confusion(evaluation, 2, counts));
    CU_ASSERT(memcmp(counts, (uint64_t[]){0, 1, 0, 1, 2, 0}, sizeof counts) == 0);
    esf_evaluation_free(evaluation);
    esf_model_free(model);
    esf_dataset_free(dataset);
}

static void values_give_their_errors(void) {
    esf_dataset *dataset = test_dataset_as_it_is(CELLS, ROWS, 1);
    esf_model *model = two_units(dataset, false);
    const esf_target known = {.rows = ROWS, .values = (double[]){1, 3, 3, 5, 7, NAN}};
    esf_evaluation *evaluation = NULL;
    REQUIRE_OK(esf_evaluate(model, dataset, &known, NULL, &evaluation));
    esf_fact scores[ESF_MAX_SCORES];
    size_t count = 0;
    REQUIRE_OK(esf_evaluation_scores(evaluation, true, scores, &count));
    REQUIRE(count == 3);
    CU_ASSERT_DOUBLE_EQUAL(scores[0].number, sqrt(2), 1e-15);
    CU_ASSERT_DOUBLE_EQUAL(scores[1].number, 1, 1e-15);
    CU_ASSERT_DOUBLE_EQUAL(scores[2].number, 0, 1e-15);
    esf_evaluation_free(evaluation);
    esf_model_free(model);
    esf_dataset_free(dataset);
}

static void labels_that_do_not_fit_are_refused(void) {
    esf_dataset *dataset = test_dataset_as_it_is(CELLS, ROWS, 1);
    esf_model *model = two_units(dataset, true);
    esf_target known = {.rows = ROWS, .values = (double[ROWS]){0}};
    esf_evaluation *evaluation = NULL;
    EXPECT_ERROR(esf_evaluate(model, dataset, &known, NULL, &evaluation), ESF_ERROR_ARGUMENT,
                 "known classes");
    known = (esf_target){.rows = ROWS, .class_of_row = (int32_t[ROWS]){0, 2}, .classes = 2};
    EXPECT_ERROR(esf_evaluate(model, dataset, &known, NULL, &evaluation), ESF_ERROR_ARGUMENT,
                 "class 2, of only 2");
    known.rows = 1;
    EXPECT_ERROR(esf_evaluate(model, dataset, &known, NULL, &evaluation), ESF_ERROR_ARGUMENT,
                 "1 known labels for 6 rows");
    EXPECT_ERROR(esf_evaluate(model, dataset, NULL, NULL, &evaluation), ESF_ERROR_ARGUMENT, "NULL");
    REQUIRE_OK(esf_evaluation_create(model, &evaluation));
    REQUIRE_OK(esf_evaluation_next_table(evaluation, &known));
    EXPECT_ERROR(esf_evaluation_add(evaluation, &(esf_labels){0}, 0, 1), ESF_ERROR_ARGUMENT,
                 "NULL");
    EXPECT_ERROR(esf_evaluation_add(evaluation, &(esf_labels){0}, 0, 2), ESF_ERROR_ARGUMENT,
                 "1 are known");
    EXPECT_ERROR(esf_evaluation_confusion(evaluation, 2, NULL), ESF_ERROR_ARGUMENT, "NULL");
    esf_evaluation_free(evaluation);
    esf_model_free(model);
    esf_dataset_free(dataset);
}

TEST_MAIN(TEST(classes_are_matched_by_name), TEST(values_give_their_errors),
          TEST(labels_that_do_not_fit_are_refused))
