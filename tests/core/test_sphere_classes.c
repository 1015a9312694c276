/* Which classes automatic mode finds, and which it does not invent. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "tests/support/clustering.h"

#include <math.h>

static const double TURN = 6.283185307179586;

static void expect_classes(const float *rows, size_t n, size_t d, size_t classes, double score) {
    const test_clustering result = test_cluster(rows, n, d, NULL, NULL);
    CU_ASSERT_EQUAL(result.classes, classes);
    CU_ASSERT(test_cluster_score(&result, classes) >= score);
    esf_model_free(result.model);
}

/* Unit blobs whose centres step along the first column. */
static float *blobs_in_line(uint64_t seed, size_t n, size_t d, size_t blobs, float step) {
    float *rows = test_blobs(seed, n, d, 1, 0);
    for (size_t i = 0; i < n; i++)
        rows[i * d] += step * (float)(i % blobs);
    return rows;
}

static void shapeless_rows_are_one_class(void) {
    const size_t columns[] = {1, 2, 3, 10, 50};
    size_t split = 0;
    for (uint64_t run = 0; run < 40; run++) {
        const size_t d = columns[run % 5];
        const size_t n = run < 30 ? 200 : 2000;
        float *rows = test_blobs(run, n, d, 1, 0);
        esf_random random = esf_random_stream(run, "uniform", 0);
        for (size_t cell = 0; run % 2 && cell < n * d; cell++)
            rows[cell] = (float)esf_random_uniform(&random);
        const test_clustering result = test_cluster(rows, n, d, NULL, NULL);
        split += result.classes > 1;
        esf_model_free(result.model);
    }
    CU_ASSERT(split <= 2);
}

static void trials_agree_on_a_plain_scene(void) {
    const size_t n = 24000;
    float *rows = TEST_NEW(float, 2 * n);
    esf_scene scene;
    REQUIRE_OK(esf_scene_random(1, 7, &scene));
    REQUIRE_OK(esf_scene_sample(&scene, 1, 0, n, rows, NULL));
    const test_clustering result = test_cluster(rows, n, 2, NULL, NULL);
    CU_ASSERT_EQUAL(result.classes, 7);
    CU_ASSERT(esf_model_fact(result.model, "trial_agreement")->number > 0.985);
    esf_model_free(result.model);
}

static void scenes_get_their_count(void) {
    float *rows = TEST_NEW(float, 2 * (size_t)ESF_SCENE_DEFAULT_ROWS);
    for (uint64_t seed = 1; seed <= 8; seed++) {
        esf_scene scene;
        REQUIRE_OK(esf_scene_random(seed, 0, &scene));
        REQUIRE_OK(esf_scene_sample(&scene, seed, 0, scene.rows, rows, NULL));
        const test_clustering result = test_cluster(rows, scene.rows, 2, NULL, NULL);
        CU_ASSERT_EQUAL(result.classes, scene.class_count);
        esf_model_free(result.model);
    }
}

/* Arms that wind `turns` times while their radius grows by `growth` a turn. */
static float *arms(size_t n, size_t count, double turns, double growth, double noise) {
    float *rows = test_blobs(3, n, 2, 1, 0);
    esf_random random = esf_random_stream(3, "arms", 0);
    for (size_t i = 0; i < n; i++) {
        const double along = turns * esf_random_uniform(&random);
        const double radius = 1 + growth * along + (double)(i % count);
        rows[2 * i] = (float)(radius * esf_cos(TURN * along) + noise * rows[2 * i]);
        rows[2 * i + 1] = (float)(radius * esf_sin(TURN * along) + noise * rows[2 * i + 1]);
    }
    return rows;
}

static void rings_and_spirals_stay_whole(void) {
    expect_classes(arms(1500, 1, 1, 0, 0.03), 1500, 2, 1, 1);
    expect_classes(arms(1500, 3, 1, 0, 0.05), 1500, 2, 3, 0.99);
    expect_classes(arms(2400, 2, 2, 2, 0.05), 2400, 2, 2, 0.99);
}

static void touching_blobs_are_parted(void) {
    expect_classes(blobs_in_line(1, 900, 2, 3, 4.5F), 900, 2, 3, 0.88);
    expect_classes(blobs_in_line(2, 2000, 1, 2, 4), 2000, 1, 2, 0.88);
    expect_classes(blobs_in_line(3, 1500, 20, 3, 6), 1500, 20, 3, 0.95);
}

static void many_columns_are_no_obstacle(void) {
    expect_classes(test_blobs(4, 1800, 100, 6, 1), 1800, 100, 6, 0.99);
}

static void one_row_in_a_thousand_is_a_class(void) {
    const size_t n = 200000;
    float *rows = blobs_in_line(5, n, 2, 2, 10);
    for (size_t i = 0; i < n; i += 1000)
        rows[2 * i + 1] += 12;
    const test_clustering result = test_cluster(rows, n, 2, NULL, NULL);
    CU_ASSERT_EQUAL(result.classes, 3);
    size_t wrong = 0;
    for (size_t i = 0; i < n; i++)
        wrong += (result.labels.class_index[i] == 2) != (i % 1000 == 0);
    CU_ASSERT(wrong <= 4);
    esf_model_free(result.model);
}

static void a_rare_wide_class_is_found_in_many_columns(void) {
    const size_t n = 12000, d = 16, one_in = 500;
    float *rows = test_blobs(12, n, d, 1, 0);
    for (size_t i = 0; i < n; i += one_in)
        for (size_t j = 0; j < d; j++)
            rows[i * d + j] = 3 * rows[i * d + j] + 8;
    const test_clustering result = test_cluster(rows, n, d, NULL, NULL);
    CU_ASSERT_EQUAL(result.classes, 2);
    for (size_t i = 0; i < n; i++)
        CU_ASSERT_EQUAL(result.labels.class_index[i], i % one_in == 0);
    esf_model_free(result.model);
}

static void small_tables_part_at_clear_gaps(void) {
    const size_t n = 100;
    float *moons = test_blobs(13, n, 2, 1, 0);
    for (size_t i = 0; i < n; i++) {
        const double angle = TURN / 2 * (double)i / (double)n;
        const double x = esf_cos(angle), y = esf_sin(angle);
        moons[2 * i] = (float)((i % 2 ? 1 - x : x) + 0.03 * moons[2 * i]);
        moons[2 * i + 1] = (float)((i % 2 ? 0.5 - y : y) + 0.03 * moons[2 * i + 1]);
    }
    expect_classes(moons, n, 2, 2, 1);
    expect_classes((const float[]){1, 101, 2, 102, 3, 103}, 6, 1, 2, 1);
}

static void a_sparse_class_needs_no_valley(void) {
    const size_t n = 600, d = 10;
    float *rows = test_blobs(14, n, d, 1, 0);
    for (size_t i = 1; i < n; i += 2)
        for (size_t j = 0; j < d; j++)
            rows[i * d + j] = 3 * rows[i * d + j] + 1.8F;
    expect_classes(rows, n, d, 2, 0.5);
}

static void skewed_columns_are_one_class(void) {
    for (size_t d = 1; d <= 9; d += 4) {
        float *rows = test_blobs(d, 1000, d, 1, 0);
        for (size_t cell = 0; cell < 1000 * d; cell++)
            rows[cell] = (float)esf_exp(0.5 * rows[cell]);
        expect_classes(rows, 1000, d, 1, 1);
    }
}

static void distant_random_walks_stay_whole(void) {
    const size_t n = 4500, walks = 3;
    float *rows = test_blobs(15, n, 2, 1, 0);
    for (size_t cell = 2 * walks; cell < 2 * n; cell++)
        rows[cell] += rows[cell - 2 * walks];
    for (size_t i = 0; i < n; i++)
        rows[2 * i] += 300 * (float)(i % walks);
    expect_classes(rows, n, 2, walks, 1);
}

static void yes_and_no_columns_make_no_classes(void) {
    const size_t n = 600, d = 20;
    float *rows = test_blobs(16, n, d, 1, 0);
    for (size_t cell = 0; cell < n * d; cell++)
        rows[cell] = (rows[cell] > 1.2F) != (cell / d % 2 == cell % 2) ? 1 : 0;
    expect_classes(rows, n, d, 2, 0.97);
}

static void rounding_makes_no_classes(void) {
    float *rows = blobs_in_line(6, 4000, 2, 2, 8);
    for (size_t cell = 0; cell < 8000; cell++)
        rows[cell] = roundf(rows[cell]);
    expect_classes(rows, 4000, 2, 2, 0.99);
}

static void repeated_rows_make_no_classes(void) {
    const size_t distinct = 300;
    float *rows = blobs_in_line(7, 10 * distinct, 2, 2, 8);
    for (size_t cell = 2 * distinct; cell < 20 * distinct; cell++)
        rows[cell] = rows[cell - 2 * distinct];
    expect_classes(rows, 10 * distinct, 2, 2, 0.99);
}

static void repeats_of_rounded_rows_make_no_classes(void) {
    const size_t distinct = 300, d = 4;
    float *rows = blobs_in_line(7, 10 * distinct, d, 2, 8);
    for (size_t cell = 0; cell < 10 * distinct * d; cell++)
        rows[cell] = cell < distinct * d ? roundf(10 * rows[cell]) : rows[cell - distinct * d];
    expect_classes(rows, 10 * distinct, d, 2, 0.99);
}

static void missing_cells_make_no_classes(void) {
    float *rows = test_blobs(8, 1500, 6, 3, 6);
    esf_random random = esf_random_stream(8, "missing", 0);
    for (size_t cell = 0; cell < 9000; cell++)
        rows[cell] = esf_random_uniform(&random) < 0.2 ? NAN : rows[cell];
    expect_classes(rows, 1500, 6, 3, 0.97);
}

static void a_far_row_hides_nothing(void) {
    float *rows = blobs_in_line(9, 1000, 2, 2, 8);
    rows[0] = 1e5F;
    const test_clustering result = test_cluster(rows, 1000, 2, NULL, NULL);
    CU_ASSERT(result.classes == 2 && test_cluster_score(&result, 2) > 0.98);
    CU_ASSERT_FALSE(result.labels.inside[0]);
    esf_model_free(result.model);
}

static void specks_do_not_use_up_the_count(void) {
    float *rows = blobs_in_line(17, 1000, 2, 2, 8);
    for (size_t i = 0; i < 30; i++)
        rows[2 * i + 1] += 40;
    const esf_cluster_options options = {.seed = 1, .trials = 8, .classes = 2};
    const test_clustering result = test_cluster(rows, 1000, 2, &options, NULL);
    CU_ASSERT(test_cluster_score(&result, 2) > 0.9);
    esf_model_free(result.model);
}

static void the_count_can_be_asked_for(void) {
    float *rows = blobs_in_line(10, 1200, 2, 4, 8);
    for (size_t i = 1; i < 1200; i += 2)
        rows[2 * i + 1] += 60;
    esf_cluster_options options = esf_cluster_defaults();
    for (options.classes = 1; options.classes <= 7; options.classes++) {
        const test_clustering result = test_cluster(rows, 1200, 2, &options, NULL);
        CU_ASSERT_EQUAL(result.classes, options.classes);
        CU_ASSERT_EQUAL(esf_model_fact(result.model, "classes_found")->number, 4);
        if (options.classes == 2 || options.classes == 4)
            CU_ASSERT_EQUAL(test_cluster_score(&result, options.classes), 1);
        esf_model_free(result.model);
    }
    options.classes = 2;
    const test_clustering merged =
        test_cluster(blobs_in_line(11, 1000, 2, 2, 2.2F), 1000, 2, &options, NULL);
    CU_ASSERT(test_cluster_score(&merged, 2) > 0.45);
    esf_model_free(merged.model);
}

TEST_MAIN(TEST(shapeless_rows_are_one_class), TEST(trials_agree_on_a_plain_scene),
          TEST(scenes_get_their_count), TEST(rings_and_spirals_stay_whole),
          TEST(touching_blobs_are_parted), TEST(many_columns_are_no_obstacle),
          TEST(one_row_in_a_thousand_is_a_class), TEST(a_rare_wide_class_is_found_in_many_columns),
          TEST(small_tables_part_at_clear_gaps), TEST(a_sparse_class_needs_no_valley),
          TEST(skewed_columns_are_one_class), TEST(distant_random_walks_stay_whole),
          TEST(yes_and_no_columns_make_no_classes), TEST(rounding_makes_no_classes),
          TEST(repeated_rows_make_no_classes), TEST(repeats_of_rounded_rows_make_no_classes),
          TEST(missing_cells_make_no_classes), TEST(a_far_row_hides_nothing),
          TEST(specks_do_not_use_up_the_count), TEST(the_count_can_be_asked_for))
