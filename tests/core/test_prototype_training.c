/* What the competitive layer and the map share: weights, wild cells, and labels kept from training.
 */
#include "core/base/random.h"
#include "tests/support/harness.h"
#include "tests/support/models.h"

#include <math.h>
#include <string.h>

typedef enum {
    LAYER,
    QUICK_LAYER,
    ONLINE_LAYER,
    MAP,
    ONLINE_MAP,
    KINDS
} kind;

static esf_model *train(kind network, const esf_dataset *dataset, size_t side) {
    esf_compete_options layer = esf_compete_defaults();
    esf_som_options map = esf_som_defaults();
    layer.units = side * side;
    layer.effort = network == QUICK_LAYER;
    map.grid = (esf_grid){.width = side, .height = side};
    layer.mode = map.mode = network == ONLINE_LAYER || network == ONLINE_MAP;
    layer.epochs = map.epochs = map.mode == ESF_TRAIN_ONLINE ? 2 : 0;
    esf_model *model = NULL;
    REQUIRE_OK(network < MAP ? esf_compete(dataset, &layer, NULL, &model)
                             : esf_som(dataset, &map, NULL, &model));
    return model;
}

static esf_model *train_weighted(kind network, const float *rows, const double *weights, size_t n,
                                 size_t d, size_t side) {
    const esf_array array = {
        rows, ESF_CELL_F32, n, d, (ptrdiff_t)(d * sizeof *rows), .column_stride = sizeof *rows};
    esf_table *table = NULL;
    esf_dataset *dataset = NULL;
    REQUIRE_OK(esf_table_from_array(&array, &table));
    REQUIRE_OK(esf_dataset_from_table(
        table, &(esf_dataset_options){.scale = ESF_SCALE_MINMAX, .weights = weights}, NULL,
        &dataset));
    esf_model *model = train(network, dataset, side);
    esf_dataset_free(dataset);
    esf_table_free(table);
    return model;
}

static void expect_same_tensor(const esf_model *model, const esf_model *other, const char *name) {
    const esf_tensor *tensor = esf_model_tensor(model, name);
    CU_ASSERT(memcmp(tensor->values, test_values(other, name),
                     tensor->rows * tensor->columns * esf_dtype_bytes(tensor->dtype)) == 0);
}

static void expect_weights_to_repeat_rows(kind network, size_t n, size_t d, size_t side) {
    enum {
        WEIGHTS = 5
    };
    float *rows = test_blobs(n, n, d, 6, 3);
    rows[d + 1] = NAN;
    float *repeated = TEST_NEW(float, WEIGHTS *n *d);
    double *weights = TEST_NEW(double, n);
    esf_random random = esf_random_stream(1, "weights", n);
    size_t total = 0;
    for (size_t i = 0; i < n; i++) {
        const size_t copies = i == 1 ? 2 : esf_random_below(&random, WEIGHTS);
        weights[i] = (double)copies;
        for (size_t copy = 0; copy < copies; copy++)
            memcpy(repeated + total++ * d, rows + i * d, d * sizeof *rows);
    }
    esf_model *weighted = train_weighted(network, rows, weights, n, d, side);
    esf_model *plain = train_weighted(network, repeated, NULL, total, d, side);
    expect_same_tensor(weighted, plain, "codes");
    expect_same_tensor(weighted, plain, "unit.rows");
    expect_same_tensor(weighted, plain, "unit.mean_distance");
    CU_ASSERT_EQUAL(test_figure(weighted, "mean_squared_error"),
                    test_figure(plain, "mean_squared_error"));
    esf_model_free(weighted);
    esf_model_free(plain);
}

static void whole_weights_give_the_bits_of_repeated_rows(void) {
    for (kind network = 0; network < KINDS; network++) {
        expect_weights_to_repeat_rows(network, 60, 3, 2);
        expect_weights_to_repeat_rows(network, 20000, 5, 4);
    }
    expect_weights_to_repeat_rows(QUICK_LAYER, 3000, 64, 26); /* by regions */
}

static void other_weights_of_any_size_give_weighted_means(void) {
    const float rows[] = {0, 1, 0.25F, 0.5F, 0.75F};
    const double shares[] = {0.31, 0.5, 0, 0.07, 0.12}, mean = 0.5 + 0.035 + 0.09;
    const double sizes[] = {1e-30, 1, 7.7, 1e10, 1e30};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        double weights[5];
        for (size_t i = 0; i < 5; i++)
            weights[i] = shares[i] * sizes[s];
        for (kind network = LAYER; network <= MAP; network += MAP) {
            esf_model *model = train_weighted(network, rows, weights, 5, 1, 1);
            CU_ASSERT_DOUBLE_EQUAL(*(const float *)test_values(model, "codes"), mean, 1e-6);
            CU_ASSERT_DOUBLE_EQUAL(*(const double *)test_values(model, "unit.weight") / sizes[s], 1,
                                   1e-6);
            CU_ASSERT_EQUAL(test_figure(model, "empty_units"), 0);
            esf_model_free(model);
        }
    }
}

static double *distances_of(const esf_model *model, const esf_dataset *dataset) {
    double *distance = TEST_NEW(double, esf_dataset_rows(dataset));
    REQUIRE_OK(esf_predict(model, dataset, 0, esf_dataset_rows(dataset), NULL,
                           &(esf_labels){.distance = distance}));
    return distance;
}

enum {
    N = 2000,
    D = 3,
    SIDE = 3,
    UNITS = SIDE * SIDE
};

static void a_wild_cell_leaves_the_mean_distances_right(void) {
    float *rows = test_blobs(1, N, D, 4, 5);
    for (int exponent = 5; exponent <= 15; exponent += 5) {
        rows[700] = (float)pow(10, exponent);
        esf_dataset *dataset = test_dataset(rows, N, D, ESF_SCALE_NONE);
        for (kind network = 0; network < KINDS; network++) {
            esf_model *model = train(network, dataset, SIDE);
            const double *distance = distances_of(model, dataset);
            const uint32_t *unit = test_units(model, dataset);
            const int64_t *wins = test_values(model, "unit.rows");
            const double *unit_distance = test_values(model, "unit.mean_distance");
            double mean = 0, means[UNITS] = {0};
            for (size_t i = 0; i < N; i++) {
                mean += distance[i] / N;
                means[unit[i]] += distance[i] / (double)wins[unit[i]];
            }
            CU_ASSERT_DOUBLE_EQUAL(test_figure(model, "quantisation_error"), mean, 1e-6 * mean);
            for (size_t u = 0; u < UNITS; u++)
                CU_ASSERT_DOUBLE_EQUAL(unit_distance[u], means[u], 1e-6 * means[u]);
            esf_model_free(model);
        }
        esf_dataset_free(dataset);
    }
}

static void a_wild_cell_leaves_its_column_s_other_means_right(void) {
    float rows[N];
    for (size_t i = 0; i < N; i++)
        rows[i] = 0.01F * (float)(i % 3) + 0.001F * (float)(i % 2);
    rows[N - 1] = rows[N - 2] = 1e15F;
    esf_dataset *dataset = test_dataset(rows, N, 1, ESF_SCALE_NONE);
    esf_model *model = train(LAYER, dataset, 2);
    const double *distance = distances_of(model, dataset);
    for (size_t i = 0; i < N; i++)
        REQUIRE(fabs(distance[i] - (i < N - 2 ? 0.0005 : 0)) < 1e-7);
    esf_model_free(model);
    esf_dataset_free(dataset);
}

static void labels_kept_from_training_are_those_of_a_search(void) {
    float *rows = test_blobs(2, N, D, 4, 2);
    rows[0] = rows[3] = rows[4] = rows[5] = NAN;
    const float *fresh_rows = test_blobs(3, N, D, 4, 2);
    for (kind network = 0; network < KINDS; network++) {
        esf_dataset *dataset = test_dataset_as_it_is(rows, N, D);
        esf_dataset *twin = test_dataset_as_it_is(rows, N, D);
        esf_model *model = train(network, dataset, SIDE);
        const uint32_t *units = test_units(model, twin);
        CU_ASSERT(memcmp(test_units(model, dataset), units, sizeof(uint32_t[N])) == 0);
        const double *kept = distances_of(model, dataset), *searched = distances_of(model, twin);
        for (size_t i = 0; i < N; i++)
            REQUIRE(i == 1 ? isnan(kept[i]) : kept[i] == searched[i]);
        uint32_t part[N];
        REQUIRE_OK(esf_predict(model, dataset, 77, 5, NULL, &(esf_labels){.unit = part}));
        CU_ASSERT(memcmp(part, units + 77, sizeof(uint32_t[5])) == 0);
        /* The next dataset may well get the same address. */
        esf_dataset_free(dataset);
        dataset = test_dataset_as_it_is(fresh_rows, N, D);
        REQUIRE_OK(esf_nearest(fresh_rows, N, test_values(model, "codes"), UNITS, D, part, NULL));
        CU_ASSERT(memcmp(test_units(model, dataset), part, sizeof part) == 0);
        esf_model_free(model);
        esf_dataset_free(dataset);
        esf_dataset_free(twin);
    }
}

TEST_MAIN(TEST(whole_weights_give_the_bits_of_repeated_rows),
          TEST(other_weights_of_any_size_give_weighted_means),
          TEST(a_wild_cell_leaves_the_mean_distances_right),
          TEST(a_wild_cell_leaves_its_column_s_other_means_right),
          TEST(labels_kept_from_training_are_those_of_a_search))
