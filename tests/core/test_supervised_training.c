/* What the supervised networks share: held-out rows, trials, stopping, and refusals. */
#include "core/model/model.h"
#include "tests/core/supervised_networks.h"

#include <string.h>

static bool same_tensor(const esf_model *a, const esf_model *b, const char *name) {
    const esf_tensor *one = esf_model_tensor(a, name), *other = esf_model_tensor(b, name);
    return one->rows == other->rows &&
           memcmp(one->values, other->values,
                  one->rows * one->columns * esf_dtype_bytes(one->dtype)) == 0;
}

/* Frees the second. */
static void expect_same_model(const esf_model *a, esf_model *b) {
    CU_ASSERT(test_same_models(a, b));
    esf_model_free(b);
}

static void each_class_gives_its_share_and_keeps_a_row(void) {
    problem given = blob_problem(1, 201, 2, 2, 1);
    int32_t *classes = TEST_NEW(int32_t, given.rows);
    for (size_t row = 150; row < given.rows; row++)
        classes[row] = row < 200 ? 1 : 2;
    given.target = (esf_target){.rows = given.rows, .class_of_row = classes, .classes = 4};
    esf_training_options training = briefly();
    const double shares[] = {ESF_HOLDOUT_AUTO, 0, 0.999};
    const size_t expected[][3] = {{30, 10, 0}, {0, 0, 0}, {149, 49, 0}};
    for (size_t i = 0; i < 3; i++) {
        training.holdout = shares[i];
        const esf_row_use *uses = split(&given, training);
        size_t held[3] = {0};
        for (size_t row = 0; row < given.rows; row++)
            held[classes[row]] += uses[row] == ESF_ROW_HELD_OUT;
        CU_ASSERT(memcmp(held, expected[i], sizeof held) == 0);
    }
    esf_dataset_free(given.dataset);
}

static problem training_rows_alone(const problem *given, const esf_row_use *uses) {
    float *rows = TEST_NEW(float, given->rows * given->columns);
    int32_t *classes = TEST_NEW(int32_t, given->rows);
    size_t count = 0;
    for (size_t row = 0; row < given->rows; row++) {
        esf_dataset_gather(given->dataset, &row, 1, rows + count * given->columns);
        classes[count] = given->target.class_of_row[row];
        count += uses[row] == ESF_ROW_TRAINING;
    }
    return (problem){test_dataset_as_it_is(rows, count, given->columns),
                     {.rows = count, .class_of_row = classes, .classes = given->target.classes},
                     count,
                     given->columns};
}

static void held_out_rows_are_scored_and_never_learned(void) {
    const problem given = blob_problem(2, 400, 6, 3, 0.8);
    const esf_row_use *uses = split(&given, briefly());
    const problem alone = training_rows_alone(&given, uses);
    esf_training_options on_all = briefly();
    on_all.holdout = 0;
    for (int network = 0; network < NETWORKS; network++) {
        esf_model *model, *other;
        REQUIRE_OK(train(network, &given, briefly(), NULL, &model));
        const int32_t *found = predict_all(model, &given).class_index;
        double right = 0;
        for (size_t row = 0; row < given.rows; row++)
            right += uses[row] == ESF_ROW_HELD_OUT && found[row] == given.target.class_of_row[row];
        CU_ASSERT_DOUBLE_EQUAL(test_figure(model, "held_out_accuracy"), right / 80, 1e-12);
        REQUIRE_OK(train(network, &alone, on_all, NULL, &other));
        CU_ASSERT(
            same_tensor(model, other, network == COUNTERPROP ? "class_shares" : "layer1.weight"));
        esf_model_free(model);
        esf_model_free(other);
    }
    esf_dataset_free(given.dataset);
    esf_dataset_free(alone.dataset);
}

static void the_best_trial_is_kept_on_any_threads(void) {
    const problem given = blob_problem(3, 300, 5, 4, 0.7);
    esf_training_options training = briefly();
    training.trials = 5;
    for (int network = 0; network < NETWORKS; network++) {
        esf_model *model, *other;
        REQUIRE_OK(train(network, &given, training, &(esf_context){.threads = 1}, &model));
        const double *scores = test_values(model, "trial.score");
        const double kept = test_figure(model, "held_out_accuracy");
        CU_ASSERT(scores[(size_t)test_figure(model, "best_trial") - 1] == kept);
        for (size_t trial = 0; trial < training.trials; trial++)
            CU_ASSERT(scores[trial] <= kept);
        REQUIRE_OK(train(network, &given, training, &(esf_context){.threads = 3}, &other));
        expect_same_model(model, other);
        esf_model_free(model);
    }
    esf_dataset_free(given.dataset);
}

static void threads_share_a_batch_without_changing_it(void) {
    const problem given = blob_problem(4, 700, 130, 5, 0.2);
    for (esf_optimiser optimiser = ESF_OPTIMISER_PLAIN; optimiser <= ESF_OPTIMISER_ADAM;
         optimiser++) {
        esf_mlp_options options = {briefly(), {130, 20}, 250, optimiser, ESF_DECAY_AUTO, 0.1};
        options.training.epochs = 4; /* the first few batches are never shared */
        esf_model *model, *other;
        REQUIRE_OK(
            esf_mlp(given.dataset, &given.target, &options, &(esf_context){.threads = 1}, &model));
        for (size_t threads = 2; threads <= 8; threads += 3) {
            REQUIRE_OK(esf_mlp(given.dataset, &given.target, &options,
                               &(esf_context){.threads = threads}, &other));
            expect_same_model(model, other);
        }
        esf_model_free(model);
    }
    esf_dataset_free(given.dataset);
}

static void early_stopping_returns_to_the_best_epoch(void) {
    const problem given = blob_problem(5, 150, 20, 3, 0.2);
    esf_training_options training = briefly();
    training.epochs = 500;
    training.patience = 4;
    training.constant_rate = true;
    esf_model *stopped, *short_run;
    REQUIRE_OK(train(MLP, &given, training, NULL, &stopped));
    const size_t best = (size_t)test_figure(stopped, "best_epoch");
    REQUIRE(test_figure(stopped, "epochs_run") == (double)(best + training.patience));
    const double *curve = test_values(stopped, "curve.held_out");
    for (size_t epoch = 0; epoch < best + training.patience; epoch++)
        CU_ASSERT(curve[2 * epoch] >= curve[2 * (best - 1)]);
    training.epochs = best;
    training.patience = 0;
    REQUIRE_OK(train(MLP, &given, training, NULL, &short_run));
    CU_ASSERT(same_tensor(stopped, short_run, "layer1.weight"));
    CU_ASSERT(test_figure(stopped, "held_out_accuracy") ==
              test_figure(short_run, "held_out_accuracy"));
    esf_model_free(stopped);
    esf_model_free(short_run);
    esf_dataset_free(given.dataset);
}

static void divergence_gives_no_model(void) {
    problem given = blob_problem(6, 100, 3, 2, 0.5);
    double *wanted = TEST_NEW(double, given.rows);
    for (size_t row = 0; row < given.rows; row++)
        wanted[row] = (double)(row % 7);
    for (size_t round = 0; round < 12; round++) {
        if (round == 6)
            given.target = (esf_target){.rows = given.rows, .values = wanted};
        esf_mlp_options options = {briefly(), {16}, .optimiser = (esf_optimiser)(1 + round % 3)};
        options.training.rate = round % 2 ? 1e9 : 1e300;
        esf_model *model;
        EXPECT_ERROR(esf_mlp(given.dataset, &given.target, &options, NULL, &model),
                     ESF_ERROR_DIVERGED, "diverged in epoch");
        CU_ASSERT(model == NULL);
    }
    esf_dataset_free(given.dataset);
}

static void gaps_are_left_out_or_bridged(void) {
    const size_t count = 90, columns = 8;
    float *rows = test_blobs(7, count, columns, 3, 5);
    int32_t *classes = TEST_NEW(int32_t, count);
    for (size_t row = 0; row < count; row++) {
        classes[row] = row == 1 ? ESF_NO_CLASS : (int32_t)(row % 3);
        rows[row * columns + row % columns] = NAN;
    }
    for (size_t j = 0; j < columns; j++)
        rows[j] = NAN;
    const problem given = make_problem(
        rows, columns, (esf_target){.rows = count, .class_of_row = classes, .classes = 3});
    for (int network = 0; network < NETWORKS; network++) {
        esf_model *model;
        REQUIRE_OK(train(network, &given, esf_mlp_defaults().training, NULL, &model));
        CU_ASSERT(test_figure(model, "training_rows") + test_figure(model, "held_out_rows") ==
                  (double)count - 2);
        CU_ASSERT(test_figure(model, "held_out_accuracy") > 0.9);
        const int32_t *found = predict_all(model, &given).class_index;
        CU_ASSERT(found[0] == ESF_NO_CLASS && found[1] == 1);
        esf_model_free(model);
    }
    esf_dataset_free(given.dataset);
}

/* 75 rows that take only 15 places leave half of 30 units without a row. */
static void empty_units_are_counted_and_still_answer(void) {
    const size_t count = 75, places = 15;
    const float *blobs = test_blobs(8, 2 * count, 2, 3, 20);
    float *rows = TEST_NEW(float, 2 * count);
    int32_t *classes = TEST_NEW(int32_t, count);
    for (size_t row = 0; row < count; row++) {
        memcpy(rows + 2 * row, blobs + 2 * (row % places), 2 * sizeof *rows);
        classes[row] = (int32_t)(row % 3);
    }
    problem given =
        make_problem(rows, 2, (esf_target){.rows = count, .class_of_row = classes, .classes = 3});
    const esf_counterprop_options options = {.training = {.trials = 1}, .units = 30};
    esf_model *model;
    REQUIRE_OK(esf_counterprop(given.dataset, &given.target, &options, NULL, &model));
    CU_ASSERT(test_figure(model, "empty_units") == (double)(options.units - places));
    esf_dataset_free(given.dataset);
    REQUIRE_OK(esf_dataset_from_floats_scaled(blobs + 2 * count, count, esf_model_scaling(model),
                                              NULL, &given.dataset));
    CU_ASSERT(memcmp(predict_all(model, &given).class_index, classes, count * sizeof *classes) ==
              0);

    const float *codes = test_values(model, "codes");
    const int32_t *unit_class = test_values(model, "unit.class");
    uint32_t twin[30];
    REQUIRE_OK(esf_nearest(codes, options.units, codes, options.units, 2, twin, NULL));
    for (size_t unit = 0; unit < options.units; unit++)
        CU_ASSERT(unit_class[unit] == unit_class[twin[unit]]);
    esf_model_free(model);
    esf_dataset_free(given.dataset);
}

static bool refuse(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user, (void)phase, (void)done, (void)total;
    return false;
}

static bool refuse_and_note(void *user, const char *phase, uint64_t done, uint64_t total) {
    *(uint64_t *)user = done;
    return strcmp(phase, "train") != 0 || refuse(NULL, phase, done, total);
}

static void one_long_batch_can_be_cancelled(void) {
    const problem given = blob_problem(9, 3000, 100, 2, 1);
    uint64_t done = 1;
    esf_model *model;
    EXPECT_ERROR(
        esf_mlp(given.dataset, &given.target,
                &(esf_mlp_options){briefly(), .hidden = {400}, .batch = given.rows},
                &(esf_context){.threads = 1, .progress = refuse_and_note, .progress_user = &done},
                &model),
        ESF_ERROR_CANCELLED, "cancelled");
    CU_ASSERT(done == 0);
    esf_dataset_free(given.dataset);
}

static void bad_requests_are_named(void) {
    problem given = gate_problem(GATE_AND);
    const esf_target good = given.target;
    const int32_t same[] = {1, 1, ESF_NO_CLASS, 1}, none[] = {-1, -1, -1, -1},
                  wild[] = {0, 1, 2, 0};
    const double flat[] = {2, 2, 2, NAN}, endless[] = {1, 2, INFINITY, 3};
    const struct {
        esf_target target;
        esf_status status;
        const char *text;
    } cases[] = {{{.rows = 4}, ESF_ERROR_ARGUMENT, "classes or values"},
                 {{NULL, 3, same, .classes = 2}, ESF_ERROR_INPUT, "has 3 rows"},
                 {{NULL, 4, same, .classes = 2}, ESF_ERROR_INPUT, "single class"},
                 {{NULL, 4, none, .classes = 2}, ESF_ERROR_INPUT, "missing in every row"},
                 {{NULL, 4, wild, .classes = 2}, ESF_ERROR_ARGUMENT, "row 3 has class 2"},
                 {{NULL, 4, wild, .classes = 1 << 20}, ESF_ERROR_LIMIT, "the limit is"},
                 {{.rows = 4, .values = flat}, ESF_ERROR_INPUT, "2 in every row"},
                 {{.rows = 4, .values = endless}, ESF_ERROR_INPUT, "row 3 is infinite"}};
    esf_model *model;
    for (int network = 0; network < NETWORKS; network++) {
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            given.target = cases[i].target;
            EXPECT_ERROR(train(network, &given, briefly(), NULL, &model), cases[i].status,
                         cases[i].text);
        }
        given.target = good;
        EXPECT_ERROR(train(network, &given, briefly(), &(esf_context){.progress = refuse}, &model),
                     ESF_ERROR_CANCELLED, "cancelled");
        EXPECT_ERROR(
            train(network, &given, (esf_training_options){.trials = 1, .holdout = 1}, NULL, &model),
            ESF_ERROR_ARGUMENT, "under 1");
    }
    EXPECT_ERROR(
        train(ADALINE, &given, (esf_training_options){.trials = 1, .rate = 2}, NULL, &model),
        ESF_ERROR_ARGUMENT, "0.01 up to 1");
    EXPECT_ERROR(
        train(MLP, &given, (esf_training_options){.trials = 1, .patience = 3}, NULL, &model),
        ESF_ERROR_ARGUMENT, "needs held-out rows");
    EXPECT_ERROR(esf_mlp(given.dataset, &good,
                         &(esf_mlp_options){briefly(), .hidden = {60000, 60000}}, NULL, &model),
                 ESF_ERROR_LIMIT, "weights");
    esf_dataset_free(given.dataset);
}

static void a_model_of_the_wrong_shape_is_refused(void) {
    const problem given = gate_problem(GATE_AND);
    const char *const names[] = {"layer1.weight", "layer1.bias", "layer2.weight", "layer3.weight",
                                 "input.gain"};
    const float cells[9] = {0};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        esf_model *model;
        REQUIRE_OK(train(MLP, &given, briefly(), NULL, &model));
        esf_model_set_tensor(model, names[i], ESF_FLOAT32, 3, 3, cells);
        EXPECT_ERROR(esf_model_finish(model, &model), ESF_ERROR_INPUT, "wrong type or shape");
    }
    esf_dataset_free(given.dataset);
}

TEST_MAIN(TEST(each_class_gives_its_share_and_keeps_a_row),
          TEST(held_out_rows_are_scored_and_never_learned),
          TEST(the_best_trial_is_kept_on_any_threads),
          TEST(threads_share_a_batch_without_changing_it),
          TEST(early_stopping_returns_to_the_best_epoch), TEST(divergence_gives_no_model),
          TEST(gaps_are_left_out_or_bridged), TEST(empty_units_are_counted_and_still_answer),
          TEST(one_long_batch_can_be_cancelled), TEST(bad_requests_are_named),
          TEST(a_model_of_the_wrong_shape_is_refused))
