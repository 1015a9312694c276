/* Each network's learning rule, against mathematics worked out here in doubles. */
#include "core/networks/supervised/examples.h"
#include "core/networks/supervised/preparation.h"
#include "tests/core/supervised_support.h"

#include <stdio.h>
#include <string.h>

enum {
    LAYERS = 3,
    WIDEST = 64
};

static const double TOLERANCE = 0.05;

typedef struct {
    size_t units[LAYERS], inputs[LAYERS];
    double *weights[LAYERS]; /* the matrix, then the biases */
} plain_network;

static plain_network read_network(const esf_model *model) {
    plain_network network;
    for (size_t layer = 0; layer < LAYERS; layer++) {
        char name[WIDEST];
        snprintf(name, sizeof name, "layer%zu.weight", layer + 1);
        const float *matrix = test_values(model, name);
        const size_t units = network.units[layer] = esf_model_tensor(model, name)->rows;
        const size_t inputs = network.inputs[layer] = esf_model_tensor(model, name)->columns;
        snprintf(name, sizeof name, "layer%zu.bias", layer + 1);
        const float *biases = test_values(model, name);
        network.weights[layer] = TEST_NEW(double, units *(inputs + 1));
        for (size_t i = 0; i < units * (inputs + 1); i++)
            network.weights[layer][i] = i < units * inputs ? matrix[i] : biases[i - units * inputs];
    }
    return network;
}

static void run_network(const plain_network *network, double signal[WIDEST]) {
    for (size_t layer = 0; layer < LAYERS; layer++) {
        const size_t units = network->units[layer], inputs = network->inputs[layer];
        double sums[WIDEST] = {0};
        for (size_t unit = 0; unit < units; unit++) {
            sums[unit] = network->weights[layer][units * inputs + unit];
            for (size_t j = 0; j < inputs; j++)
                sums[unit] += network->weights[layer][unit * inputs + j] * signal[j];
        }
        for (size_t unit = 0; unit < units; unit++)
            signal[unit] = layer + 1 < LAYERS ? tanh(sums[unit]) : sums[unit];
    }
}

static double mean_loss(const plain_network *network, const esf_model *model,
                        const problem *given) {
    const float *gain = test_values(model, "input.gain");
    double total = 0;
    for (size_t row = 0; row < given->rows; row++) {
        float cells[WIDEST];
        double signal[WIDEST] = {0}, sum = 0;
        esf_dataset_gather(given->dataset, &row, 1, cells);
        for (size_t j = 0; j < given->columns; j++)
            signal[j] = cells[j] * gain[j];
        run_network(network, signal);
        if (given->target.values) {
            const double offset = *(const double *)test_values(model, "target.offset");
            const double scale = *(const double *)test_values(model, "target.scale");
            total += pow(signal[0] - (given->target.values[row] - offset) / scale, 2) / 2;
            continue;
        }
        for (size_t unit = 0; unit < given->target.classes; unit++)
            sum += exp(signal[unit]);
        total += fmax(log(sum) - signal[given->target.class_of_row[row]] + log(1 - TOLERANCE), 0);
    }
    return total / (double)given->rows;
}

static esf_model *after_full_steps(const problem *given, esf_optimiser optimiser, size_t steps,
                                   double rate) {
    const esf_mlp_options options = {
        .training = {.epochs = steps, .trials = 1, .rate = rate, .constant_rate = true},
        .hidden = {17, 6},
        .batch = given->rows,
        .optimiser = optimiser,
        .tolerance = TOLERANCE};
    esf_model *model;
    REQUIRE_OK(esf_mlp(given->dataset, &given->target, &options, NULL, &model));
    return model;
}

/* One step on all the rows moves each weight by the rate times its gradient. Frees the models. */
static void expect_gradient_step(const problem *given, esf_model *from, esf_model *to,
                                 double rate) {
    const double nudge = 1e-6;
    const plain_network start = read_network(from), end = read_network(to);
    double largest = 0;
    for (size_t layer = 0; layer < LAYERS; layer++) {
        for (size_t i = 0; i < start.units[layer] * (start.inputs[layer] + 1); i++) {
            const double weight = start.weights[layer][i];
            start.weights[layer][i] = weight + nudge;
            const double above = mean_loss(&start, from, given);
            start.weights[layer][i] = weight - nudge;
            const double slope = (above - mean_loss(&start, from, given)) / (2 * nudge);
            start.weights[layer][i] = weight;
            REQUIRE(fabs((weight - end.weights[layer][i]) / rate - slope) < 1e-5);
            largest = fmax(largest, fabs(slope));
        }
    }
    CU_ASSERT(largest > 1e-3);
    esf_model_free(from);
    esf_model_free(to);
}

static void gradients_match_finite_differences(void) {
    const size_t rows = 21;
    problem given = blob_problem(3, rows, 50, 3, 0.3);
    const double still = 1e-30, rate = 0.5;
    expect_gradient_step(&given, after_full_steps(&given, ESF_OPTIMISER_PLAIN, 1, still),
                         after_full_steps(&given, ESF_OPTIMISER_MOMENTUM, 1, rate), rate);
    esf_dataset_free(given.dataset);

    /* By now some rows are within the tolerated loss, and some are not. */
    given = blob_problem(3, rows, 4, 3, 1.5);
    esf_model *trained = after_full_steps(&given, ESF_OPTIMISER_PLAIN, 30, rate);
    const float *confidence = predict_all(trained, &given).confidence;
    size_t sure = 0;
    for (size_t row = 0; row < rows; row++)
        sure += confidence[row] > 1 - TOLERANCE;
    CU_ASSERT(sure > 0 && sure < rows);
    expect_gradient_step(&given, trained, after_full_steps(&given, ESF_OPTIMISER_PLAIN, 31, rate),
                         rate);

    double *wanted = TEST_NEW(double, rows);
    for (size_t row = 0; row < rows; row++)
        wanted[row] = 100 + 7 * sin((double)row);
    given.target = (esf_target){.rows = rows, .values = wanted};
    expect_gradient_step(&given, after_full_steps(&given, ESF_OPTIMISER_PLAIN, 1, still),
                         after_full_steps(&given, ESF_OPTIMISER_PLAIN, 1, rate), rate);
    esf_dataset_free(given.dataset);
}

static void adams_first_step_is_the_rate(void) {
    const problem given = blob_problem(3, 21, 4, 3, 1);
    esf_model *from = after_full_steps(&given, ESF_OPTIMISER_ADAM, 1, 1e-30);
    esf_model *to = after_full_steps(&given, ESF_OPTIMISER_ADAM, 1, 0.01);
    const float *before = test_values(from, "layer3.weight"),
                *after = test_values(to, "layer3.weight");
    for (size_t i = 0; i < (size_t)3 * 6; i++)
        CU_ASSERT_DOUBLE_EQUAL(fabsf(after[i] - before[i]), 0.01, 1e-4);
    esf_model_free(from);
    esf_model_free(to);
    esf_dataset_free(given.dataset);
}

/* The target is curved, so a rule that weighs rows by their length would find another line. */
static void adaline_finds_the_least_squares_solution(void) {
    const size_t count = 300;
    const float *rows = test_blobs(5, count, 2, 1, 0);
    double *wanted = TEST_NEW(double, count), mean[3] = {0}, moment[3][3] = {{0}};
    for (size_t row = 0; row < count; row++) {
        const double x = rows[2 * row], y = rows[2 * row + 1];
        wanted[row] = 1000 + 3 * x - 2 * y + x * x * x + y * y;
        const double point[] = {x, y, wanted[row]};
        for (size_t i = 0; i < 3; i++) {
            mean[i] += point[i] / (double)count;
            for (size_t j = 0; j < 3; j++)
                moment[i][j] += point[i] * point[j] / (double)count;
        }
    }
    for (size_t i = 0; i < 9; i++)
        moment[i / 3][i % 3] -= mean[i / 3] * mean[i % 3];
    const double determinant = moment[0][0] * moment[1][1] - moment[0][1] * moment[0][1];
    const double slope[] = {
        (moment[0][2] * moment[1][1] - moment[1][2] * moment[0][1]) / determinant,
        (moment[1][2] * moment[0][0] - moment[0][2] * moment[0][1]) / determinant};
    const problem given = make_problem(rows, 2, (esf_target){.rows = count, .values = wanted});
    const double rates[] = {0, 0.01, 1};
    for (size_t i = 0; i < 3; i++) {
        const esf_linear_options options = {.training = {.trials = 1, .rate = rates[i]}};
        esf_model *model;
        REQUIRE_OK(esf_adaline(given.dataset, &given.target, &options, NULL, &model));
        const double *found = predict_all(model, &given).value;
        for (size_t row = 0; row < count; row++)
            REQUIRE(fabs(mean[2] + slope[0] * (rows[2 * row] - mean[0]) +
                         slope[1] * (rows[2 * row + 1] - mean[1]) - found[row]) < 0.1);
        esf_model_free(model);
    }
    esf_dataset_free(given.dataset);
}

static void adaline_is_stable_at_the_highest_rate(void) {
    const problem given = blob_problem(2, 200, 40, 4, 2);
    const esf_linear_options options = {
        .training = {.epochs = 50, .trials = 1, .rate = 1, .constant_rate = true}};
    esf_model *model;
    REQUIRE_OK(esf_adaline(given.dataset, &given.target, &options, NULL, &model));
    CU_ASSERT(test_figure(model, "training_accuracy") > 0.95);
    esf_model_free(model);
    esf_dataset_free(given.dataset);
}

static void expect_right_answers(const esf_model *model, const problem *given) {
    const int32_t *found = predict_all(model, given).class_index;
    CU_ASSERT(memcmp(found, given->target.class_of_row, given->rows * sizeof *found) == 0);
}

static void perceptron_converges_on_separable_classes(void) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        const problem given = blob_problem(seed, 120, 12 + seed, 2 + seed % 5, 4);
        const esf_linear_options options = {
            .training = {.seed = seed, .trials = 1, .constant_rate = seed % 2}};
        esf_model *model;
        REQUIRE_OK(esf_perceptron(given.dataset, &given.target, &options, NULL, &model));
        CU_ASSERT(test_figure(model, "converged") == 1 && test_figure(model, "epochs_run") < 100);
        expect_right_answers(model, &given);
        const bool *recognised = predict_all(model, &given).recognised;
        CU_ASSERT(!memchr(recognised, false, given.rows));
        esf_model_free(model);
        esf_dataset_free(given.dataset);
    }
}

/* The library works on several rows at once; this is the rule as the textbooks give it. */
static void perceptron_learns_row_by_row(void) {
    const size_t rows = 100, columns = 37, units = 5;
    const double rate = 0.25;
    const problem given = blob_problem(9, rows, columns, units, 0.2);
    const esf_linear_options options = {
        .training = {.epochs = 1, .trials = 1, .rate = rate, .constant_rate = true}};
    esf_model *model;
    REQUIRE_OK(esf_perceptron(given.dataset, &given.target, &options, NULL, &model));
    esf_arena arena = {0};
    esf_examples examples;
    esf_context context;
    REQUIRE_OK(esf_context_resolve(NULL, &context));
    REQUIRE_OK(esf_examples_prepare(given.dataset, &given.target, &options.training, &context,
                                    &arena, &examples));
    size_t *order = memcpy(TEST_NEW(size_t, rows), examples.training.rows, rows * sizeof *order);
    esf_arena_free(&arena);
    esf_random random = esf_random_stream(0, "supervised", 0);
    esf_random_shuffle(&random, order, rows);
    const float *gain = test_values(model, "input.gain"),
                *found = test_values(model, "layer1.weight");
    for (size_t unit = 0; unit < units; unit++) {
        double weights[WIDEST] = {0}, bias = 0;
        for (const size_t *row = order; row < order + rows; row++) {
            float cells[WIDEST];
            esf_dataset_gather(given.dataset, row, 1, cells);
            double sum = bias;
            for (size_t j = 0; j < columns; j++)
                sum += weights[j] * cells[j] * gain[j];
            const double wanted = (size_t)given.target.class_of_row[*row] == unit ? 1 : -1;
            const double change = rate * (wanted - (sum > 0 ? 1 : -1));
            for (size_t j = 0; j < columns; j++)
                weights[j] += change * cells[j] * gain[j];
            bias += change;
        }
        for (size_t j = 0; j < columns; j++)
            CU_ASSERT_DOUBLE_EQUAL(found[unit * columns + j], weights[j], 1e-4);
    }
    esf_model_free(model);
    esf_dataset_free(given.dataset);
}

static void only_the_mlp_and_counterprop_learn_every_gate(void) {
    for (unsigned truth = 1; truth < 15; truth++) {
        const problem given = gate_problem(truth);
        const bool separable = truth != GATE_XOR && truth != GATE_XNOR;
        esf_model *models[4];
        esf_mlp_options options = esf_mlp_defaults();
        options.training.seed = truth;
        REQUIRE_OK(esf_perceptron(given.dataset, &given.target, NULL, NULL, &models[0]));
        REQUIRE_OK(esf_counterprop(given.dataset, &given.target, NULL, NULL, &models[1]));
        REQUIRE_OK(esf_mlp(given.dataset, &given.target, &options, NULL, &models[2]));
        options.batch = 1;
        REQUIRE_OK(esf_mlp(given.dataset, &given.target, &options, NULL, &models[3]));
        CU_ASSERT(test_figure(models[0], "converged") == separable);
        CU_ASSERT((test_figure(models[0], "training_accuracy") == 1) == separable);
        for (size_t i = 0; i < 4; i++) {
            if (i > 0 || separable)
                expect_right_answers(models[i], &given);
            CU_ASSERT(test_figure(models[i], "training_rows") == 4);
            esf_model_free(models[i]);
        }
        esf_dataset_free(given.dataset);
    }
}

/* With inputs and targets of -1 and +1, AND's least-squares weights are 1/2, 1/2 and -1/2. */
static void binary_inputs_are_bipolar_and_a_threshold_can_be_fixed(void) {
    const problem given = gate_problem(GATE_AND);
    esf_linear_options options = esf_linear_defaults();
    esf_model *model;
    REQUIRE_OK(esf_adaline(given.dataset, &given.target, &options, NULL, &model));
    const float *weights = test_values(model, "layer1.weight"),
                *biases = test_values(model, "layer1.bias");
    CU_ASSERT_DOUBLE_EQUAL(weights[2], 0.5, 0.01);
    CU_ASSERT_DOUBLE_EQUAL(weights[3], 0.5, 0.01);
    CU_ASSERT_DOUBLE_EQUAL(biases[1], -0.5, 0.01);
    esf_model_free(model);

    options.fixed_threshold = true;
    options.threshold = 0.25;
    REQUIRE_OK(esf_perceptron(given.dataset, &given.target, &options, NULL, &model));
    biases = test_values(model, "layer1.bias");
    CU_ASSERT(biases[0] == 0.25F && biases[1] == -0.25F && test_figure(model, "converged") == 1);
    esf_model_free(model);
    esf_dataset_free(given.dataset);
}

static void mlp_fits_a_curve_but_not_noise(void) {
    const size_t count = 300, columns = 10;
    const float *rows = test_blobs(7, count, columns, 1, 0), *noise = test_blobs(8, count, 1, 1, 0);
    double *curve = TEST_NEW(double, count), *noisy = TEST_NEW(double, count);
    for (size_t row = 0; row < count; row++) {
        curve[row] = 1e30 * sin(3 * (double)rows[row]);
        noisy[row] = rows[row * columns] + noise[row];
    }
    const problem problems[] = {
        make_problem(rows, 1, (esf_target){.rows = count, .values = curve}),
        make_problem(rows, columns, (esf_target){.rows = count, .values = noisy})};
    const double least_r2[] = {0.95, 0.3}; /* the second could reach 0.5 */
    for (size_t i = 0; i < 2; i++) {
        esf_model *model;
        REQUIRE_OK(esf_mlp(problems[i].dataset, &problems[i].target, NULL, NULL, &model));
        CU_ASSERT(test_figure(model, "held_out_r2") > least_r2[i]);
        esf_model_free(model);
        esf_dataset_free(problems[i].dataset);
    }
}

TEST_MAIN(TEST(gradients_match_finite_differences), TEST(adams_first_step_is_the_rate),
          TEST(adaline_finds_the_least_squares_solution),
          TEST(adaline_is_stable_at_the_highest_rate),
          TEST(perceptron_converges_on_separable_classes), TEST(perceptron_learns_row_by_row),
          TEST(only_the_mlp_and_counterprop_learn_every_gate),
          TEST(binary_inputs_are_bipolar_and_a_threshold_can_be_fixed),
          TEST(mlp_fits_a_curve_but_not_noise))
