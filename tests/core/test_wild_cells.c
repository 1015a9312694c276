/* Which cells are wild, and what becomes of them. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "tests/support/harness.h"

#include <math.h>
#include <string.h>

enum {
    COLUMNS = 3,
    ROWS = 2000,
    SEEDS = 10
};

static esf_dataset *dataset_of(const float *rows, size_t n, esf_scale scale, size_t threads) {
    esf_dataset *dataset = NULL;
    REQUIRE_OK(esf_dataset_from_floats(rows, n, COLUMNS, scale, &(esf_context){.threads = threads},
                                       &dataset));
    return dataset;
}

static size_t wild_cells_of(const float *rows, size_t n) {
    esf_dataset *dataset = dataset_of(rows, n, ESF_SCALE_AUTO, 1);
    const size_t wild = esf_dataset_findings(dataset)->wild_cells;
    esf_dataset_free(dataset);
    return wild;
}

/* Heights in metres, beside two plain columns. */
static float *heights(uint64_t seed, size_t n) {
    float *rows = test_blobs(seed, n, COLUMNS, 1, 0);
    for (size_t row = 0; row < n; row++)
        rows[row * COLUMNS] = 1.7F + rows[row * COLUMNS] / 10;
    return rows;
}

static void wild_cells_scale_as_missing_ones_do(void) {
    static const struct {
        size_t rows, cells;
        float times, plus;
    } cases[] = {{ROWS, 1, 0, 9999},    {ROWS, 1, 100, 0},      {ROWS, 12, 100, 0},
                 {ROWS, 3, 10, 0},      {ROWS, 5, -1e30F, 0},   {ROWS, 150, 0, -999},
                 {12, 1, 100, 0},       {40, 3, 0, 9999},       {200000, 900, 100, 0},
                 {ROWS, 150, 0, -99},   {ROWS, 150, 0, 99.99F}, {ROWS, 150, 0, 8888},
                 {ROWS, 150, 0, 65535}, {ROWS, 80, 100, 0},     {150, 7, 1000, 0},
                 {5, 1, 0, 9999},       {7, 1, -1000, 0}};
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++) {
        const size_t n = cases[i].rows, step = n / cases[i].cells;
        float *wild = heights(i, n), *gappy = heights(i, n);
        for (size_t k = 0; k < cases[i].cells; k++) {
            const size_t at = (k * step + 1) * COLUMNS;
            wild[at] = wild[at] * cases[i].times + cases[i].plus;
            gappy[at] = NAN;
        }
        esf_dataset *found = dataset_of(wild, n, ESF_SCALE_AUTO, 3);
        esf_dataset *wanted = dataset_of(gappy, n, ESF_SCALE_AUTO, 1);
        const esf_findings *findings = esf_dataset_findings(found);
        REQUIRE(findings->wild_cells == cases[i].cells && findings->rows_with_missing == 0);
        CU_ASSERT(findings->wild[0].row == 1 && findings->wild[0].column == 0);
        CU_ASSERT(esf_dataset_row_is_wild(found, 1) && !esf_dataset_row_is_wild(found, 0));
        CU_ASSERT(memcmp((const void *)esf_dataset_block(found, 0, n, NULL),
                         esf_dataset_block(wanted, 0, n, NULL), n * sizeof(float[COLUMNS])) == 0);
        esf_dataset_free(found);
        esf_dataset_free(wanted);
    }
}

static void a_chosen_scale_has_no_wild_cells(void) {
    float *rows = heights(1, ROWS);
    rows[0] = 9999;
    esf_dataset *dataset = dataset_of(rows, ROWS, ESF_SCALE_STANDARD, 1);
    CU_ASSERT_EQUAL(esf_dataset_findings(dataset)->wild_cells, 0);
    CU_ASSERT_DOUBLE_EQUAL(esf_dataset_block(dataset, 0, 1, NULL)[0], sqrt(ROWS - 1), 0.01);
    esf_dataset_free(dataset);
}

static void heavy_tails_and_rare_events_are_tame(void) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        esf_random random = esf_random_stream(seed, "tails", 0);
        float *rows = test_blobs(seed, ROWS, COLUMNS, 1, 0);
        for (float *row = rows; row < rows + (size_t)ROWS * COLUMNS; row += COLUMNS) {
            row[0] = (float)esf_exp(2 * row[0]);
            row[1] = (float)(1 / (1 - esf_random_uniform(&random)));
            row[2] = esf_random_below(&random, 100) ? 0 : (float)esf_exp(6 + row[2]);
        }
        CU_ASSERT_EQUAL(wild_cells_of(rows, ROWS), 0);
    }
}

static void a_small_far_class_is_tame_though_a_cell_beyond_it_is_not(void) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        float *narrow = test_blobs(seed, ROWS, COLUMNS, 1, 0),
              *broad = test_blobs(seed, ROWS, COLUMNS, 1, 0);
        for (size_t at = 0; at < (6 + seed) * COLUMNS; at += COLUMNS) {
            narrow[at] += 200;
            broad[at] = 50 * broad[at] + 1000;
            broad[at + 1] = 50 * broad[at + 1] - 1000;
        }
        CU_ASSERT(wild_cells_of(narrow, ROWS) == 0 && wild_cells_of(broad, ROWS) == 0);
        narrow[(size_t)(ROWS - 1) * COLUMNS] = 123456;
        CU_ASSERT_EQUAL(wild_cells_of(narrow, ROWS), 1);
    }
}

static void a_power_of_ten_makes_no_class(void) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        float *two_modes = heights(seed, ROWS), *two_columns = heights(seed, ROWS),
              *far_class = heights(seed, ROWS);
        for (size_t row = 0; row < ROWS; row++) {
            const size_t at = row * COLUMNS;
            const float slip = row < 8 ? 100 : 1;
            two_modes[at] =
                (two_modes[at] / 4 + (row % 2 && row > 1 ? 1.5F : 1.1F)) * (row < 5 ? 10.0F : 1.0F);
            two_columns[at] *= slip;
            two_columns[at + 1] = (two_columns[at + 1] + 70) * slip;
            far_class[at] += row < 8 ? 15.3F : 0;
        }
        CU_ASSERT_EQUAL(wild_cells_of(two_modes, ROWS), 5);
        CU_ASSERT_EQUAL(wild_cells_of(two_columns, ROWS), 16);
        CU_ASSERT_EQUAL(wild_cells_of(far_class, ROWS), 0);
    }
}

static void three_rows_that_are_far_in_two_columns_are_a_class(void) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        float *rows = test_blobs(seed, ROWS, COLUMNS, 1, 0);
        for (size_t row = 0; row < 3; row++) {
            rows[row * COLUMNS] += 200;
            rows[row * COLUMNS + 1] -= 90;
        }
        CU_ASSERT_EQUAL(wild_cells_of(rows, ROWS), 0);
    }
}

static void a_pixel_that_is_seldom_bright_is_tame(void) {
    const size_t d = 64, n = 500;
    esf_random random = esf_random_stream(1, "pixels", 0);
    float *rows = TEST_NEW(float, n *d);
    for (size_t i = 0; i < n * d; i++)
        rows[i] = (float)esf_random_below(&random, i % 8 ? 256 : 3);
    for (size_t j = 0; j < d; j += 8)
        rows[j * d + j] = 255;
    esf_dataset *dataset = NULL;
    REQUIRE_OK(esf_dataset_from_floats(rows, n, d, ESF_SCALE_AUTO, NULL, &dataset));
    CU_ASSERT_EQUAL(esf_dataset_findings(dataset)->wild_cells, 0);
    esf_dataset_free(dataset);
}

static void fresh_wild_rows_are_labelled_at_their_true_distance(void) {
    float *rows = test_blobs(1, ROWS, COLUMNS, 2, 30);
    esf_dataset *dataset = dataset_of(rows, ROWS, ESF_SCALE_AUTO, 1), *fresh;
    esf_cluster_options options = esf_cluster_defaults();
    esf_model *model;
    REQUIRE_OK(esf_cluster(dataset, &options, NULL, &model));
    const float cells[] = {rows[0], rows[1], rows[2], -1e6F, rows[1], rows[2],
                           1e6F,    rows[1], rows[2], 1e30F, 1e30F,   1e30F};
    double doubles[ESF_COUNT_OF(cells)];
    for (size_t i = 0; i < ESF_COUNT_OF(cells); i++)
        doubles[i] = cells[i];
    esf_predictor *predictor;
    REQUIRE_OK(esf_predictor_create(model, 0, NULL, &predictor));
    REQUIRE_OK(esf_dataset_from_floats_scaled(cells, 4, esf_model_scaling(model), NULL, &fresh));
    for (int from_table = 0; from_table < 2; from_table++) {
        int32_t classes[4];
        double distances[4];
        bool inside[4];
        const esf_labels labels = {.class_index = classes, .distance = distances, .inside = inside};
        REQUIRE_OK(from_table ? esf_predictor_label(predictor, fresh, 0, 4, NULL, &labels)
                              : esf_predictor_label_rows(predictor, doubles, 4, NULL, &labels));
        CU_ASSERT(classes[1] == classes[0] && classes[2] == classes[0] &&
                  classes[3] != ESF_NO_CLASS);
        CU_ASSERT(!inside[1] && !inside[2] && !inside[3]);
        CU_ASSERT(distances[1] > 1000 * distances[0] && distances[3] > distances[1] &&
                  isfinite(distances[3]));
    }
    esf_predictor_free(predictor);
    esf_dataset_free(fresh);
    esf_dataset_free(dataset);
    esf_model_free(model);
}

TEST_MAIN(TEST(wild_cells_scale_as_missing_ones_do), TEST(a_chosen_scale_has_no_wild_cells),
          TEST(heavy_tails_and_rare_events_are_tame),
          TEST(a_small_far_class_is_tame_though_a_cell_beyond_it_is_not),
          TEST(a_power_of_ten_makes_no_class),
          TEST(three_rows_that_are_far_in_two_columns_are_a_class),
          TEST(a_pixel_that_is_seldom_bright_is_tame),
          TEST(fresh_wild_rows_are_labelled_at_their_true_distance))
