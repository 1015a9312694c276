#include "core/base/random.h"
#include "tests/support/harness.h"
#include "tests/support/models.h"

#include <math.h>
#include <string.h>

enum {
    VARIANTS = 5
};

/* Each mode with each neighbourhood that it allows. */
static esf_som_options variant_options(size_t variant, esf_grid grid) {
    esf_som_options options = esf_som_defaults();
    options.grid = grid;
    options.mode = variant < 2 ? ESF_TRAIN_BATCH : ESF_TRAIN_ONLINE;
    options.neighbourhood = (esf_neighbourhood)(variant < 2 ? variant : variant - 2);
    return options;
}

static esf_model *som(const esf_dataset *dataset, const esf_som_options *options,
                      const esf_context *context) {
    esf_model *model = NULL;
    REQUIRE_OK(esf_som(dataset, options, context, &model));
    return model;
}

static esf_model *map_with_codes(const esf_dataset *dataset, const double *values, size_t units) {
    double *copy = memcpy(TEST_NEW(double, units), values, units * sizeof *values);
    const esf_map_codes codes = {
        .grid = {.width = units, .height = 1}, .columns = 1, .values = copy};
    esf_som_options options = esf_som_defaults_from(&codes);
    options.untrained = true;
    return som(dataset, &options, NULL);
}

static void unfolds_over_a_square(void) {
    enum {
        N = 3000
    };
    float *rows = TEST_NEW(float, (size_t)2 * N);
    esf_random random = esf_random_stream(1, "square", 0);
    for (size_t i = 0; i < (size_t)2 * N; i++)
        rows[i] = (float)esf_random_uniform(&random);
    esf_dataset *dataset = test_dataset(rows, N, 2, ESF_SCALE_NONE);
    for (size_t i = 0; i < (size_t)4 * VARIANTS; i++) {
        esf_som_options options = variant_options(i / 4, (esf_grid){10, 10, i % 2, false});
        options.start = i / 2 % 2;
        /* A random start leaves a twist now and then. A perfect 10x10 lattice has 0.0383. */
        const uint64_t tries = options.start == ESF_START_RANDOM ? 3 : 1;
        bool unfolded = false;
        for (options.seed = 1; options.seed <= tries && !unfolded; options.seed++) {
            esf_model *model = som(dataset, &options, NULL);
            unfolded = test_figure(model, "quantisation_error") < 0.043 &&
                       test_figure(model, "topographic_error") < 0.06;
            esf_model_free(model);
        }
        CU_ASSERT(unfolded);
    }
    esf_dataset_free(dataset);
}

static void closes_a_ring_on_a_torus(void) {
    enum {
        N = 500
    };
    float rows[2 * N];
    for (size_t i = 0; i < N; i++) {
        rows[2 * i] = (float)cos(2 * M_PI * (double)i / N);
        rows[2 * i + 1] = (float)sin(2 * M_PI * (double)i / N);
    }
    esf_dataset *dataset = test_dataset(rows, N, 2, ESF_SCALE_NONE);
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        const esf_som_options options = variant_options(variant, (esf_grid){24, 1, 0, true});
        esf_model *model = som(dataset, &options, NULL);
        CU_ASSERT_EQUAL(test_figure(model, "topographic_error"), 0);
        CU_ASSERT_EQUAL(test_figure(model, "empty_units"), 0);
        esf_model_free(model);
    }
    esf_dataset_free(dataset);
}

static void a_bubble_over_the_whole_map_does_not_collapse_it(void) {
    esf_dataset *dataset = test_dataset(test_blobs(7, 400, 3, 2, 20), 400, 3, ESF_SCALE_NONE);
    const esf_grid grids[] = {{2, 1, 0, false}, {2, 2, 0, false}, {8, 8, ESF_TOPOLOGY_HEX, true}};
    for (size_t i = 0; i < 2 * sizeof grids / sizeof *grids; i++) {
        esf_som_options options = variant_options(1, grids[i / 2]);
        options.radius = i % 2 ? 100 : 0;
        esf_model *model = som(dataset, &options, NULL);
        CU_ASSERT(test_figure(model, "mean_squared_error") < 3.5);
        esf_model_free(model);
    }
    esf_dataset_free(dataset);
}

static void is_the_same_on_any_threads_and_kernels(void) {
    enum {
        N = 10007,
        D = 13
    };
    float *rows = test_blobs(3, N, D, 9, 2);
    memcpy(rows, rows + (size_t)5000 * D, sizeof(float[1000][D]));
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        rows[1] = variant % 2 ? NAN : 0;
        esf_dataset *dataset = test_dataset(rows, N, D, ESF_SCALE_NONE);
        esf_som_options options =
            variant_options(variant, (esf_grid){9, 8, variant % 2, variant % 3 == 1});
        options.start = variant % 2 ? ESF_START_PCA : ESF_START_RANDOM;
        options.epochs = 2;
        options.classes = 4;
        options.linkage = variant % 2 ? ESF_LINKAGE_WARD : ESF_LINKAGE_AVERAGE;
        esf_model *reference =
            som(dataset, &options, &(esf_context){.isa = ESF_ISA_SCALAR, .threads = 1});
        for (size_t threads = 2; threads <= 8; threads += 6) {
            esf_model *model = som(dataset, &options, &(esf_context){.threads = threads});
            CU_ASSERT(test_same_models(model, reference));
            esf_model_free(model);
        }
        options.seed++;
        esf_model *reseeded = som(dataset, &options, NULL);
        CU_ASSERT(!test_same_tensors(reseeded, reference));
        esf_model_free(reseeded);
        esf_model_free(reference);
        esf_dataset_free(dataset);
    }
}

static void a_half_missing_column_keeps_its_value(void) {
    float *rows = test_blobs(4, 40, 3, 2, 3);
    for (size_t i = 0; i < 40; i++)
        rows[3 * i + 1] = i % 2 ? NAN : 10;
    rows[3] = rows[5] = NAN;
    esf_dataset *dataset = test_dataset_as_it_is(rows, 40, 3);
    for (size_t i = 0; i < (size_t)2 * VARIANTS; i++) {
        esf_som_options options = variant_options(i / 2, (esf_grid){.width = 2, .height = 2});
        options.start = i % 2;
        esf_model *model = som(dataset, &options, NULL);
        const float *codes = esf_model_tensor(model, "codes")->values;
        const int64_t *wins = esf_model_tensor(model, "unit.rows")->values;
        for (size_t unit = 0; unit < 4; unit++)
            CU_ASSERT_EQUAL(codes[3 * unit + 1], 10);
        CU_ASSERT_EQUAL(wins[0] + wins[1] + wins[2] + wins[3], 39);
        esf_model_free(model);
    }
    esf_dataset_free(dataset);
}

static void one_missing_cell_spoils_no_code(void) {
    const float rows[] = {NAN, 1, 0, 1};
    esf_dataset *dataset = test_dataset_as_it_is(rows, 2, 2);
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        esf_som_options options = variant_options(variant, (esf_grid){.width = 2, .height = 2});
        options.epochs = 1;
        esf_model *model = som(dataset, &options, NULL);
        const float *codes = esf_model_tensor(model, "codes")->values;
        for (size_t unit = 0; unit < 4; unit++)
            CU_ASSERT(codes[2 * unit] == 0 && codes[2 * unit + 1] == 1);
        esf_model_free(model);
    }
    esf_dataset_free(dataset);
}

static void ties_go_to_the_lowest_units(void) {
    const float rows[10] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    esf_dataset *dataset = test_dataset_as_it_is(rows, 10, 1);
    esf_model *equal = map_with_codes(dataset, (const double[]){3, 3, 3, 3}, 4);
    CU_ASSERT_EQUAL(((const int64_t *)esf_model_tensor(equal, "unit.rows")->values)[0], 10);
    CU_ASSERT_EQUAL(test_figure(equal, "quantisation_error"), 2);
    CU_ASSERT_EQUAL(test_figure(equal, "mean_squared_error"), 4);
    esf_model *touching = map_with_codes(dataset, (const double[]){0, 1, 1}, 3);
    CU_ASSERT_EQUAL(test_units(touching, dataset)[0], 1);
    CU_ASSERT_EQUAL(test_figure(touching, "topographic_error"), 0);
    esf_model *apart = map_with_codes(dataset, (const double[]){1, 0, 1}, 3);
    CU_ASSERT_EQUAL(test_figure(apart, "topographic_error"), 1);
    esf_model *alone = map_with_codes(dataset, (const double[]){0}, 1);
    CU_ASSERT_EQUAL(test_figure(alone, "topographic_error"), 0);
    esf_model_free(equal);
    esf_model_free(touching);
    esf_model_free(apart);
    esf_model_free(alone);
    esf_dataset_free(dataset);
}

static void empty_units_have_classes_too(void) {
    enum {
        N = 75,
        D = 4
    };
    const float *rows = test_blobs(5, (size_t)2 * N, D, 3, 10);
    esf_dataset *dataset = test_dataset_as_it_is(rows, N, D);
    esf_som_options options = variant_options(0, (esf_grid){.width = 10, .height = 9});
    options.classes = 3;
    esf_model *model = som(dataset, &options, NULL);
    CU_ASSERT(test_figure(model, "empty_units") >= 15);
    esf_dataset *fresh = test_dataset_as_it_is(rows + (size_t)N * D, N, D);
    int32_t classes[N];
    REQUIRE_OK(esf_predict(model, fresh, 0, N, NULL, &(esf_labels){.class_index = classes}));
    for (size_t i = 3; i < N; i++)
        CU_ASSERT(classes[i] >= 0 && classes[i] == classes[i % 3] && classes[i] != classes[i - 1]);
    esf_model_free(model);
    esf_dataset_free(fresh);
    esf_dataset_free(dataset);
}

static void classes_are_numbered_by_size_and_weigh_rows(void) {
    /* By distance alone 0 and 2 would join; the lone row at 5 costs less to move. */
    const float rows[] = {0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2, 2, 2, 2, 5};
    esf_dataset *dataset = test_dataset_as_it_is(rows, 17, 1);
    double values[] = {-9, 0, 2, 5};
    const esf_map_codes codes = {.grid = {.width = 4, .height = 1}, .columns = 1, .values = values};
    esf_som_options options = esf_som_defaults_from(&codes);
    options.untrained = true;
    options.classes = 2;
    options.linkage = ESF_LINKAGE_WARD;
    esf_model *model = som(dataset, &options, NULL);
    CU_ASSERT(!memcmp(esf_model_tensor(model, "unit.class")->values, (const int32_t[]){1, 1, 0, 0},
                      sizeof(int32_t[4])));
    esf_model_free(model);
    options.linkage = ESF_LINKAGE_AVERAGE;
    model = som(dataset, &options, NULL);
    CU_ASSERT(!memcmp(test_values(model, "unit.class"), (const int32_t[]){0, 0, 0, 1},
                      sizeof(int32_t[4])));
    esf_model_free(model);
    esf_dataset_free(dataset);
}

static void classes_follow_gaps_and_not_sizes(void) {
    enum {
        N = 4000,
        SMALL = 200
    };
    /* Ward's rule would rather halve the long class than part the two small ones. */
    float *rows = test_blobs(6, N, 2, 1, 0);
    for (size_t i = 0; i < N; i++) {
        rows[2 * i] = i < SMALL ? rows[2 * i] + (i % 2 ? 6.0F : -6.0F) : 8 * rows[2 * i];
        rows[2 * i + 1] += i < SMALL ? 15 : 0;
    }
    esf_dataset *dataset = test_dataset_as_it_is(rows, N, 2);
    esf_som_options options = esf_som_defaults();
    const size_t counts[] = {3, ESF_AUTO_COUNT};
    for (size_t c = 0; c < 2; c++) {
        options.classes = counts[c];
        esf_model *model = som(dataset, &options, NULL);
        CU_ASSERT_EQUAL(test_figure(model, "classes"), 3);
        int32_t *classes = TEST_NEW(int32_t, N);
        REQUIRE_OK(esf_predict(model, dataset, 0, N, NULL, &(esf_labels){.class_index = classes}));
        size_t wrong = classes[0] == classes[1] ? N : 0;
        for (size_t i = 0; i < N; i++)
            wrong += classes[i] != (i < SMALL ? classes[i % 2] : 0);
        CU_ASSERT(wrong < 5);
        esf_model_free(model);
    }
    esf_dataset_free(dataset);
}

static void every_count_of_classes_is_met(void) {
    enum {
        N = 120,
        UNITS = 12
    };
    esf_dataset *dataset = test_dataset(test_blobs(7, N, 3, 2, 1), N, 3, ESF_SCALE_NONE);
    esf_som_options options = variant_options(0, (esf_grid){.width = 4, .height = 3});
    for (options.linkage = 0; options.linkage <= ESF_LINKAGE_AVERAGE; options.linkage++) {
        for (options.classes = 1; options.classes <= UNITS; options.classes++) {
            esf_model *model = som(dataset, &options, NULL);
            const int32_t *unit_class = test_values(model, "unit.class");
            unsigned seen = 0;
            for (size_t unit = 0; unit < UNITS; unit++)
                seen |= 1U << unit_class[unit];
            CU_ASSERT_EQUAL(seen, (1U << options.classes) - 1);
            esf_model_free(model);
        }
    }
    esf_dataset_free(dataset);
}

static void a_far_row_leaves_the_others_their_detail(void) {
    enum {
        N = 5000
    };
    float *rows = TEST_NEW(float, N);
    for (size_t i = 0; i < N; i++)
        rows[i] = i == 0 ? 1e7F : 0.001F;
    esf_dataset *dataset = test_dataset_as_it_is(rows, N, 1);
    esf_som_options options = variant_options(1, (esf_grid){.width = 2, .height = 1});
    options.radius = 0.5;
    esf_model *model = som(dataset, &options, NULL);
    const float *codes = esf_model_tensor(model, "codes")->values;
    CU_ASSERT_DOUBLE_EQUAL(fminf(codes[0], codes[1]), 0.001, 3e-8);
    esf_model_free(model);
    esf_dataset_free(dataset);
}

static void inhibition_stays_within_the_data(void) {
    float rows[400] = {1, -1};
    esf_dataset *dataset = test_dataset_as_it_is(rows, 400, 1);
    esf_som_options options = variant_options(4, (esf_grid){.width = 8, .height = 8});
    options.rate = options.radius = options.final_radius = 1;
    esf_model *model = som(dataset, &options, NULL);
    const float *codes = esf_model_tensor(model, "codes")->values;
    for (size_t unit = 0; unit < 64; unit++)
        CU_ASSERT(fabsf(codes[unit]) <= 1);
    esf_model_free(model);
    esf_dataset_free(dataset);
}

static bool cancel(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user, (void)done, (void)total;
    return strcmp(phase, "train") != 0;
}

static void refuses_bad_options_and_can_be_cancelled(void) {
    esf_dataset *dataset = test_dataset(test_blobs(6, 50, 2, 2, 5), 50, 2, ESF_SCALE_NONE);
    double far[] = {1e300, 0};
    const esf_map_codes codes = {.grid = {.width = 1, .height = 1}, .columns = 2, .values = far};
    const struct {
        esf_som_options options;
        esf_status status;
        const char *text;
    } cases[] = {{{.grid = {.width = 3}}, ESF_ERROR_ARGUMENT, "not '3x0'"},
                 {{.grid = {.width = SIZE_MAX / 2 + 2, .height = 2}}, ESF_ERROR_LIMIT, "limit"},
                 {{.neighbourhood = ESF_NEIGHBOURHOOD_MEXICAN_HAT}, ESF_ERROR_ARGUMENT, "online"},
                 {{.radius = NAN}, ESF_ERROR_ARGUMENT, "radius"},
                 {{.radius = 1, .final_radius = 2}, ESF_ERROR_ARGUMENT, "larger"},
                 {{.grid = {.width = 2, .height = 2}, .classes = 5}, ESF_ERROR_ARGUMENT, "4 units"},
                 {{.from = &codes}, ESF_ERROR_ARGUMENT, "1x1"},
                 {esf_som_defaults_from(&codes), ESF_ERROR_INPUT, "far outside"}};
    esf_model *model = NULL;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_ERROR(esf_som(dataset, &cases[i].options, NULL, &model), cases[i].status,
                     cases[i].text);
    for (size_t variant = 0; variant < VARIANTS; variant++) {
        const esf_som_options options = variant_options(variant, (esf_grid){0});
        CU_ASSERT_EQUAL(esf_som(dataset, &options, &(esf_context){.progress = cancel}, &model),
                        ESF_ERROR_CANCELLED);
    }
    esf_dataset_free(dataset);
}

static void samples_give_the_errors_of_all_rows(void) {
    enum {
        N = 60000,
        D = 6
    };
    esf_dataset *dataset = test_dataset(test_blobs(9, N, D, 12, 2), N, D, ESF_SCALE_NONE);
    for (size_t variant = 0; variant < 3; variant++) {
        esf_som_options options = variant_options(variant, (esf_grid){.width = 8, .height = 8});
        esf_model *sampled = som(dataset, &options, NULL);
        options.effort = ESF_MOST_EFFORT;
        esf_model *whole = som(dataset, &options, NULL);
        CU_ASSERT(!test_same_tensors(sampled, whole));
        CU_ASSERT(test_figure(sampled, "quantisation_error") <
                  1.01 * test_figure(whole, "quantisation_error"));
        CU_ASSERT(test_figure(sampled, "topographic_error") <
                  0.03 + test_figure(whole, "topographic_error"));
        esf_model_free(sampled);
        esf_model_free(whole);
    }
    esf_dataset_free(dataset);
}

TEST_MAIN(TEST(samples_give_the_errors_of_all_rows), TEST(unfolds_over_a_square),
          TEST(closes_a_ring_on_a_torus), TEST(a_bubble_over_the_whole_map_does_not_collapse_it),
          TEST(is_the_same_on_any_threads_and_kernels), TEST(a_half_missing_column_keeps_its_value),
          TEST(one_missing_cell_spoils_no_code), TEST(classes_follow_gaps_and_not_sizes),
          TEST(every_count_of_classes_is_met), TEST(ties_go_to_the_lowest_units),
          TEST(empty_units_have_classes_too), TEST(classes_are_numbered_by_size_and_weigh_rows),
          TEST(a_far_row_leaves_the_others_their_detail), TEST(inhibition_stays_within_the_data),
          TEST(refuses_bad_options_and_can_be_cancelled))
