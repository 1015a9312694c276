/* Default settings on awkward tables: they finish the job, or say why not. */
#include "core/base/random.h"
#include "tests/core/supervised_networks.h"

#include <string.h>

static esf_model *train_usually(int network, const problem *given) {
    esf_model *model;
    REQUIRE_OK(train(network, given, esf_mlp_defaults().training, NULL, &model));
    return model;
}

static size_t warnings_of(const esf_model *model) {
    const esf_fact *facts;
    size_t count = 0;
    for (size_t i = esf_model_facts(model, &facts); i-- > 0;)
        count += esf_fact_is_warning(&facts[i]);
    return count;
}

static bool warns(const esf_model *model, const char *name, const char *words) {
    const esf_fact *fact = esf_model_fact(model, name);
    return fact && strstr(fact->text, words);
}

static void expect_clean_fit(int network, const problem *given, double least) {
    esf_model *model = train_usually(network, given);
    CU_ASSERT(test_figure(model, given->target.values ? "held_out_r2" : "held_out_accuracy") >
              least);
    CU_ASSERT(warnings_of(model) == 0 || network == PERCEPTRON);
    esf_model_free(model);
}

/* The target is the difference of two columns that are `ratio` times as wide, and one column is the
 * sum of two others. */
static problem difference_problem(size_t count, size_t columns, float ratio) {
    float *rows = test_blobs(columns, count, columns, 1, 0);
    double *values = TEST_NEW(double, count);
    for (size_t i = 0; i < count; i++) {
        float *row = rows + i * columns;
        row[0] *= ratio;
        row[1] += row[0];
        row[columns - 1] = row[0] + row[2];
        values[i] = (double)row[1] - row[0];
    }
    return make_problem(rows, columns, (esf_target){.rows = count, .values = values});
}

static void a_small_difference_of_large_columns_is_learned(void) {
    for (size_t i = 0; i < 3; i++) {
        problem given = difference_problem(400, 4 + 9 * i, i == 1 ? 2e4F : 1e3F);
        expect_clean_fit(ADALINE, &given, 0.999);
        expect_clean_fit(MLP, &given, 0.98);
        int32_t *signs = TEST_NEW(int32_t, given.rows);
        for (size_t row = 0; row < given.rows; row++)
            signs[row] = given.target.values[row] > 0;
        given.target = (esf_target){.rows = given.rows, .class_of_row = signs, .classes = 2};
        expect_clean_fit(PERCEPTRON, &given, 0.9);
        esf_dataset_free(given.dataset);
    }
}

static problem wave_problem(void) {
    const size_t count = 400;
    float *rows = TEST_NEW(float, count);
    double *values = TEST_NEW(double, count);
    for (size_t row = 0; row < count; row++) {
        rows[row] = 1900 + (float)row / 4;
        values[row] = cos(rows[row] * 0.6);
    }
    return make_problem(rows, 1, (esf_target){.rows = count, .values = values});
}

static void many_waves_are_learned_alike_on_any_threads(void) {
    const problem given = wave_problem();
    esf_model *model, *other;
    REQUIRE_OK(esf_mlp(given.dataset, &given.target, NULL, &(esf_context){.threads = 1}, &model));
    CU_ASSERT(test_figure(model, "held_out_r2") > 0.95 && test_figure(model, "restarts") >= 1);
    CU_ASSERT(test_figure(model, "epochs") == test_figure(model, "epochs_run"));
    REQUIRE_OK(esf_mlp(given.dataset, &given.target, NULL, &(esf_context){.threads = 3}, &other));
    CU_ASSERT(test_same_models(model, other));
    esf_model_free(model);
    esf_model_free(other);
    esf_dataset_free(given.dataset);
}

static void a_skewed_trend_carries_on_beyond_the_rows(void) {
    const size_t count = 300;
    float *rows = test_blobs(3, count, 2, 1, 0), far[] = {0, 1};
    for (size_t i = 0; i < 2 * count; i++) {
        rows[i] = expf(2 * rows[i]);
        far[0] = fmaxf(far[0], 3 * rows[i]);
    }
    double *values = TEST_NEW(double, count);
    for (size_t row = 0; row < count; row++)
        values[row] = rows[2 * row] - rows[2 * row + 1];
    esf_dataset *dataset = test_dataset(rows, count, 2, ESF_SCALE_STANDARD);
    esf_model *model;
    REQUIRE_OK(
        esf_mlp(dataset, &(esf_target){.rows = count, .values = values}, NULL, NULL, &model));
    problem fresh = {.rows = 1};
    REQUIRE_OK(
        esf_dataset_from_floats_scaled(far, 1, esf_model_scaling(model), NULL, &fresh.dataset));
    CU_ASSERT(predict_all(model, &fresh).value[0] > 0.7 * far[0]);
    esf_model_free(model);
    esf_dataset_free(dataset);
    esf_dataset_free(fresh.dataset);
}

static void a_run_that_stops_short_says_so(void) {
    const problem given = difference_problem(400, 4, 30), waves = wave_problem();
    esf_model *model;
    REQUIRE_OK(
        train(ADALINE, &given, (esf_training_options){.trials = 1, .epochs = 20}, NULL, &model));
    CU_ASSERT(warns(model, "warning_stopped_short", "`epochs`") &&
              test_figure(model, "epochs_run") == 20);
    esf_model_free(model);
    model = train_usually(ADALINE, &waves);
    CU_ASSERT(warns(model, "warning_stuck", "multilayer"));
    esf_model_free(model);
    esf_dataset_free(given.dataset);
    esf_dataset_free(waves.dataset);
}

static void xor_is_learned_or_called_stuck(void) {
    const problem given = gate_problem(GATE_XOR);
    for (size_t hidden = 1; hidden <= 2; hidden++) {
        for (uint64_t seed = 1; seed <= 10; seed++) {
            esf_mlp_options options = esf_mlp_defaults();
            options.hidden[0] = hidden;
            options.batch = 1;
            options.training.seed = seed;
            esf_model *model;
            REQUIRE_OK(esf_mlp(given.dataset, &given.target, &options, NULL, &model));
            CU_ASSERT(warns(model, "warning_stuck", "`hidden`") ==
                      (test_figure(model, "training_accuracy") < 1));
            esf_model_free(model);
        }
    }
    esf_dataset_free(given.dataset);
}

/* One row in 50 is of class 1, and lies so far to one side. */
static problem rare_class_problem(float distance) {
    const size_t count = 2000;
    float *rows = test_blobs(4, count, 3, 1, 0);
    int32_t *classes = TEST_NEW(int32_t, count);
    for (size_t row = 0; row < count; row += 50) {
        classes[row] = 1;
        for (size_t j = 0; j < 3; j++)
            rows[3 * row + j] += distance;
    }
    return make_problem(rows, 3,
                        (esf_target){.rows = count, .class_of_row = classes, .classes = 2});
}

static void a_rare_class_is_found_or_named(void) {
    const problem apart = rare_class_problem(2.5F), hidden = rare_class_problem(0);
    for (int network = 0; network < NETWORKS; network++) {
        esf_model *model = train_usually(network, &apart);
        CU_ASSERT(test_figure(model, "training_balanced_accuracy") > 0.85);
        CU_ASSERT(!esf_model_fact(model, "warning_ignored_class"));
        esf_model_free(model);
        model = train_usually(network, &hidden);
        const double *recall = test_values(model, "recall.held_out");
        CU_ASSERT(recall[0] == 392 && recall[1] > 0.99 && recall[2] == 8 && recall[3] == 0);
        CU_ASSERT_DOUBLE_EQUAL(test_figure(model, "held_out_baseline_accuracy"), 0.98, 1e-12);
        CU_ASSERT(warns(model, "warning_ignored_class", "class '1'"));
        esf_model_free(model);
    }
    esf_dataset_free(apart.dataset);
    esf_dataset_free(hidden.dataset);
}

static void a_column_that_gives_the_target_away_is_named(void) {
    const size_t count = 600, columns = 5;
    int32_t *classes = TEST_NEW(int32_t, count);
    double *values = TEST_NEW(double, count);
    for (size_t kind = 0; kind < 4; kind++) {
        float *rows = test_blobs(5, count, columns, 3, 0.7);
        for (size_t row = 0; row < count; row++) {
            float *cell = rows + row * columns + 3;
            classes[row] = (int32_t)(row % 3);
            values[row] = *cell * fabsf(*cell);
            if (kind == 1) /* another code for the class, with a slip */
                *cell = (float)((row + 1 + (row == 7)) % 3);
            if (kind == 2)
                *cell = row % 3 == 0 ? NAN : (float)(row % 3) + *cell / 100;
        }
        const problem given = make_problem(
            rows, columns,
            kind == 3 ? (esf_target){.rows = count, .values = values}
                      : (esf_target){.rows = count, .class_of_row = classes, .classes = 3});
        for (int network = ADALINE; network < NETWORKS; network++) {
            esf_model *model;
            REQUIRE_OK(train(network, &given, briefly(), NULL, &model));
            CU_ASSERT(kind ? warns(model, "warning_leak", "column 'x4' gives")
                           : !esf_model_fact(model, "warning_leak"));
            esf_model_free(model);
        }
        esf_dataset_free(given.dataset);
    }
}

static void wild_cells_and_targets_shape_no_weights(void) {
    const size_t count = 500;
    for (size_t kind = 0; kind < 3; kind++) {
        float *rows = test_blobs(9, count, 3, 1, 0);
        double *values = TEST_NEW(double, count);
        for (size_t i = 0; i < count; i++) {
            float *row = rows + 3 * i;
            row[0] *= 100;
            values[i] = row[1];
            row[1] += row[0];
            row[2] = (float)(i % 100 == 7); /* a small class, in the last kind */
            values[i] += kind == 2 ? 1000 * row[2] : 0;
        }
        if (kind == 0)
            rows[3 * 41] = 99999;
        if (kind == 1)
            values[41] = -9999;
        const problem given = make_problem(rows, 3, (esf_target){.rows = count, .values = values});
        CU_ASSERT((split(&given, briefly())[41] == ESF_ROW_UNUSED) == (kind < 2));
        esf_model *model = train_usually(ADALINE, &given);
        CU_ASSERT(test_figure(model, "held_out_rmse") < 0.01);
        CU_ASSERT(warns(model, "warning_wild_target", "-9999 in row 42") == (kind == 1));
        CU_ASSERT(fabs(predict_all(model, &given).value[7] - values[7]) < 0.1);
        esf_model_free(model);
        esf_dataset_free(given.dataset);
    }
}

/* Row i is a copy of row i % distinct, and has a random class. */
static problem repeated_problem(size_t count, size_t distinct, size_t columns) {
    const float *originals = test_blobs(6, distinct, columns, 1, 0);
    float *rows = TEST_NEW(float, count *columns);
    int32_t *classes = TEST_NEW(int32_t, count);
    esf_random random = esf_random_stream(6, "classes", 0);
    for (size_t row = 0; row < count; row++) {
        memcpy(rows + row * columns, originals + row % distinct * columns, columns * sizeof *rows);
        classes[row] =
            row < distinct ? (int32_t)esf_random_below(&random, 2) : classes[row % distinct];
    }
    return make_problem(rows, columns,
                        (esf_target){.rows = count, .class_of_row = classes, .classes = 2});
}

static void copies_stay_on_one_side(void) {
    const size_t cases[][3] = {{1000, 200, 200}, {1000, 4, 0}, {150000, 75000, 10000}};
    for (size_t i = 0; i < 3; i++) {
        const size_t count = cases[i][0], distinct = cases[i][1];
        const problem given = repeated_problem(count, distinct, 3);
        const esf_row_use *uses = split(&given, briefly());
        size_t held = 0, parted = 0;
        for (size_t row = 0; row < count; row++) {
            held += uses[row] == ESF_ROW_HELD_OUT;
            parted += uses[row] != uses[row % distinct];
        }
        CU_ASSERT(parted == 0 && held == cases[i][2]);
        esf_dataset_free(given.dataset);
    }
    const problem given = repeated_problem(3000, 300, 10);
    esf_model *model = train_usually(MLP, &given);
    CU_ASSERT(test_figure(model, "training_accuracy") > 0.9 &&
              test_figure(model, "held_out_accuracy") < 0.7);
    esf_model_free(model);
    esf_dataset_free(given.dataset);
}

static esf_dataset *weighted_dataset(const float *rows, size_t count, size_t columns,
                                     const double *weights, esf_table **table) {
    esf_dataset *dataset;
    REQUIRE_OK(esf_table_from_array(&(esf_array){rows, ESF_CELL_F32, count, columns,
                                                 .row_stride = (ptrdiff_t)(columns * sizeof *rows),
                                                 .column_stride = sizeof *rows},
                                    table));
    REQUIRE_OK(esf_dataset_from_table(
        *table, &(esf_dataset_options){ESF_SCALE_STANDARD, .weights = weights}, NULL, &dataset));
    return dataset;
}

static void weights_equal_repeated_rows_in_any_order(void) {
    const size_t count = 120, columns = 4, most = 3 * count;
    const float *rows = test_blobs(7, count, columns, 3, 1);
    float *copies = TEST_NEW(float, most *columns);
    double *weights = TEST_NEW(double, count), *values = TEST_NEW(double, count + most);
    int32_t *classes = TEST_NEW(int32_t, count + most);
    size_t copied = 0;
    for (size_t row = count; row-- > 0;) {
        weights[row] = (double)(row % 4);
        for (size_t copy = 0; copy <= row % 4; copy++) {
            const size_t place = copy ? count + copied : row;
            values[place] = rows[row * columns] * rows[row * columns + 1];
            classes[place] = (int32_t)(row % 3);
            if (copy)
                memcpy(copies + copied++ * columns, rows + row * columns, columns * sizeof *rows);
        }
    }
    esf_table *table;
    problem weighted = {.dataset = weighted_dataset(rows, count, columns, weights, &table)};
    problem repeated = {.dataset = test_dataset(copies, copied, columns, ESF_SCALE_STANDARD)};
    for (int round = 1; round < 2 * NETWORKS; round++) {
        weighted.target = round % 2 ? (esf_target){NULL, count, classes, .classes = 3}
                                    : (esf_target){.rows = count, .values = values};
        repeated.target = round % 2 ? (esf_target){NULL, copied, classes + count, .classes = 3}
                                    : (esf_target){.rows = copied, .values = values + count};
        esf_model *model, *other;
        REQUIRE_OK(train(round / 2, &weighted, briefly(), NULL, &model));
        REQUIRE_OK(train(round / 2, &repeated, briefly(), NULL, &other));
        CU_ASSERT(test_same_tensors(model, other) && test_figure(model, "held_out_rows") > 0);
        esf_model_free(model);
        esf_model_free(other);
    }
    esf_dataset_free(weighted.dataset);
    esf_dataset_free(repeated.dataset);
    esf_table_free(table);
}

/* Each place has a row of value 0 and one of value 1, so the best answer is the second's share. */
static void weights_of_any_size_keep_their_ratio(void) {
    const float rows[] = {0, 0, 1, 1};
    const double values[] = {0, 1, 0, 1}, sizes[] = {1e-30, 0.37, 1e30};
    for (size_t i = 0; i < 3; i++) {
        const double weights[] = {3 * sizes[i], sizes[i], sizes[i], 4 * sizes[i]};
        esf_table *table;
        const problem given = {
            weighted_dataset(rows, 4, 1, weights, &table), {.rows = 4, .values = values}, 4, 1};
        esf_model *model;
        REQUIRE_OK(train(ADALINE, &given,
                         (esf_training_options){.trials = 1, .epochs = i < 2 ? 0 : 2}, NULL,
                         &model));
        const double *found = predict_all(model, &given).value;
        CU_ASSERT(fabs(found[0] - 0.25) < 0.05 && fabs(found[2] - 0.8) < 0.05);
        esf_model_free(model);
        esf_dataset_free(given.dataset);
        esf_table_free(table);
    }
}

TEST_MAIN(TEST(a_small_difference_of_large_columns_is_learned),
          TEST(many_waves_are_learned_alike_on_any_threads),
          TEST(a_skewed_trend_carries_on_beyond_the_rows), TEST(a_run_that_stops_short_says_so),
          TEST(xor_is_learned_or_called_stuck), TEST(a_rare_class_is_found_or_named),
          TEST(a_column_that_gives_the_target_away_is_named),
          TEST(wild_cells_and_targets_shape_no_weights), TEST(copies_stay_on_one_side),
          TEST(weights_equal_repeated_rows_in_any_order),
          TEST(weights_of_any_size_keep_their_ratio))
