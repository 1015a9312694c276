/* What the collector keeps, against sums over all rows. */
#include "core/base/numbers.h"
#include "core/model/model.h"
#include "plots/charts.h"
#include "tests/support/harness.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t n, d;
    esf_dataset *dataset;
    esf_model *model;
    esf_labels labels;
    esf_evaluation *evaluation;
    plot_collector *collector;
} example;

/* Its model has one unit for each class, and the tests make up the labels. */
static example make_example(const float *rows, size_t n, size_t d, size_t classes) {
    example made = {.n = n,
                    .d = d,
                    .labels = {.class_index = TEST_NEW(int32_t, n),
                               .unit = TEST_NEW(uint32_t, n),
                               .distance = TEST_NEW(double, n)}};
    int32_t *unit_class = TEST_NEW(int32_t, classes);
    for (size_t unit = 0; unit < classes; unit++)
        unit_class[unit] = (int32_t)unit;
    esf_model *model = NULL;
    REQUIRE_OK(esf_dataset_from_floats(rows, n, d, ESF_SCALE_STANDARD, NULL, &made.dataset));
    REQUIRE_OK(esf_model_create("compete", esf_dataset_scaling(made.dataset), &model));
    esf_model_set_tensor(model, "codes", ESF_FLOAT32, classes, d, TEST_NEW(float, classes *d));
    esf_model_set_tensor(model, "unit.class", ESF_INT32, classes, 1, unit_class);
    esf_model_set_text(model, ESF_SETTING, "metric", "euclidean");
    REQUIRE_OK(esf_model_finish(model, &made.model));
    REQUIRE_OK(esf_evaluation_create(made.model, &made.evaluation));
    return made;
}

static void label(const example *made, size_t row, int32_t class_index, double distance) {
    made->labels.class_index[row] = class_index;
    made->labels.unit[row] = (uint32_t)class_index;
    made->labels.distance[row] = distance;
}

static void add_block(const example *made, size_t first, size_t count,
                      const esf_categories *known) {
    esf_target target = {0};
    if (known)
        target = (esf_target){"known",
                              known->rows,
                              known->class_of_row,
                              known->classes,
                              (const char *const *)known->names,
                              NULL};
    const plot_block block = {.dataset = made->dataset,
                              .first = first,
                              .count = count,
                              .labels = {.class_index = made->labels.class_index + first,
                                         .unit = made->labels.unit + first,
                                         .distance = made->labels.distance + first},
                              .known = known ? &target : NULL,
                              .row_names = known};
    if (known) {
        REQUIRE_OK(esf_evaluation_next_table(made->evaluation, &target));
        REQUIRE_OK(esf_evaluation_add(made->evaluation, &block.labels, first, count));
    }
    REQUIRE_OK(plot_collector_add(made->collector, &block));
}

static const plot_run *finish(plot_collector *collector) {
    const plot_run *run = NULL;
    REQUIRE_OK(plot_collector_finish(collector, &run));
    return run;
}

static const plot_run *collect(example *made, size_t block_rows) {
    REQUIRE_OK(plot_collector_create(made->model, made->evaluation, &made->collector));
    for (size_t first = 0; first < made->n; first += block_rows)
        add_block(made, first, esf_min(block_rows, made->n - first), NULL);
    return finish(made->collector);
}

static void free_example(const example *made) {
    plot_collector_free(made->collector);
    esf_evaluation_free(made->evaluation);
    esf_model_free(made->model);
    esf_dataset_free(made->dataset);
}

static void a_small_table_is_kept_whole(void) {
    const float rows[] = {1, 100, 3, NAN, NAN, NAN, 20, 700, 5, 300};
    example made = make_example(rows, 5, 2, 3);
    const int32_t classes[] = {0, 0, ESF_NO_CLASS, 2, 0};
    for (size_t row = 0; row < 5; row++)
        label(&made, row, classes[row], row == 2 ? NAN : (double)row);
    const plot_run *run = collect(&made, 2);
    CU_ASSERT(run->rows == 5 && run->unlabelled_rows == 1 && run->classes == 3);
    CU_ASSERT(run->class_rows[0] == 3 && run->class_rows[1] == 0 && run->unit_rows[2] == 1);
    CU_ASSERT(run->mean_distance == 2 && run->largest_distance == 4);
    CU_ASSERT(run->unit_distance[0] == 5.0 / 3 && isnan(run->unit_distance[1]));
    CU_ASSERT(run->sample.count == 4 && run->sample.even_count == 4 && run->sample.index[2] == 3);
    CU_ASSERT_DOUBLE_EQUAL(plot_unscale(run, 1, run->sample.rows[5]), 700, 1e-3);
    CU_ASSERT_DOUBLE_EQUAL(plot_unscale(run, 0, run->class_mean[0]), 3, 1e-5);
    CU_ASSERT_DOUBLE_EQUAL(plot_unscale(run, 0, run->class_mean[0] + run->class_deviation[0]), 5,
                           1e-5);
    CU_ASSERT_DOUBLE_EQUAL(plot_unscale(run, 1, run->class_mean[1]), 200, 1e-3);
    CU_ASSERT(isnan(run->class_mean[2]) && !run->profiles_are_sampled && !run->confusion);
    free_example(&made);
}

static void known_classes_are_joined_by_name(void) {
    example made = make_example((const float[]){1, 2, 3, 4, 5}, 5, 1, 2);
    for (size_t row = 0; row < 5; row++)
        label(&made, row, row >= 2, 0);
    REQUIRE_OK(plot_collector_create(made.model, made.evaluation, &made.collector));
    add_block(&made, 0, 2, &(esf_categories){5, (int32_t[]){0, 0, 0, 0, 0}, 1, (char *[]){"owl"}});
    add_block(&made, 2, 3,
              &(esf_categories){5, (int32_t[]){0, 0, 0, 1, -1}, 2, (char *[]){"ant", "owl"}});
    const plot_run *run = finish(made.collector);
    REQUIRE(run->known_classes == 2);
    CU_ASSERT_STRING_EQUAL(run->known_names[1], "ant");
    const uint64_t expected[] = {2, 1, 0, 1};
    CU_ASSERT(memcmp(run->confusion, expected, sizeof expected) == 0);
    CU_ASSERT(memcmp(run->known_unit_rows, expected, sizeof expected) == 0);
    CU_ASSERT(memcmp(run->sample.known_class, (int32_t[]){0, 0, 1, 0, -1}, 5 * sizeof(int32_t)) ==
              0);
    CU_ASSERT_STRING_EQUAL(run->sample.row_names[3], "owl");
    free_example(&made);
}

static void too_many_known_classes_are_left_out(void) {
    const size_t n = 1100;
    example made = make_example(test_blobs(1, n, 1, 1, 0), n, 1, 1);
    const esf_categories known = {n, TEST_NEW(int32_t, n), n, TEST_NEW(char *, n)};
    for (size_t row = 0; row < n; row++) {
        known.class_of_row[row] = (int32_t)row;
        known.names[row] = TEST_NEW(char, 8);
        snprintf(known.names[row], 8, "%u", (unsigned)row);
    }
    REQUIRE_OK(plot_collector_create(made.model, made.evaluation, &made.collector));
    add_block(&made, 0, n, &known);
    const plot_run *run = finish(made.collector);
    CU_ASSERT(run->known_classes == 0 && !run->confusion && run->class_rows[0] == n);
    free_example(&made);
}

/* A rising column, two large classes by turns, and five rows of a third near the end. */
static example make_large_example(void) {
    const size_t n = 2500000;
    float *rows = TEST_NEW(float, n);
    for (size_t row = 0; row < n; row++)
        rows[row] = (float)row;
    example made = make_example(rows, n, 1, 3);
    for (size_t row = 0; row < n; row++)
        label(&made, row, row >= n - 5 ? 2 : (int32_t)(row % 2), (double)(row % 1000003));
    return made;
}

static void a_large_table_gives_a_small_fair_sample(void) {
    example made = make_large_example(), other = made;
    const plot_run *run = collect(&made, 65536), *again = collect(&other, 9973);
    const plot_sample *sample = &run->sample;
    CU_ASSERT(sample->even_count > 4400 && sample->count < 6100);
    REQUIRE(again->sample.count == sample->count);
    CU_ASSERT(memcmp(again->sample.index, sample->index, sample->count * sizeof(size_t)) == 0);
    double of_class[3] = {0}, in_first_tenth = 0;
    for (size_t i = 0; i < sample->count; i++) {
        of_class[sample->labels.class_index[i]]++;
        in_first_tenth += sample->index[i] < made.n / 10;
        CU_ASSERT_DOUBLE_EQUAL(plot_unscale(run, 0, sample->rows[i]), (double)sample->index[i],
                               0.5);
    }
    CU_ASSERT_DOUBLE_EQUAL(of_class[0] / of_class[1], 1, 0.02);
    CU_ASSERT_DOUBLE_EQUAL(in_first_tenth / (double)sample->count, 0.1, 0.005);
    CU_ASSERT_EQUAL(of_class[2], 5);
    REQUIRE(sample->odd_count == PLOT_MOST_ODD_ROWS);
    for (size_t rank = 0; rank < sample->odd_count; rank++)
        CU_ASSERT_EQUAL(sample->index[sample->oddest[rank]],
                        1000002 - rank / 2 + rank % 2 * 1000003);

    CU_ASSERT(run->profiles_are_sampled);
    CU_ASSERT_DOUBLE_EQUAL(plot_unscale(run, 0, run->class_mean[0]), (double)made.n / 2, 500);
    CU_ASSERT_DOUBLE_EQUAL(run->class_deviation[1], 1, 1e-3);
    CU_ASSERT_DOUBLE_EQUAL(plot_unscale(run, 0, run->class_mean[2]), (double)made.n - 3, 0.5);
    plot_collector_free(other.collector);
    free_example(&made);
}

static void every_chart_is_drawn_for_odd_shapes(void) {
    static const size_t shapes[][3] = {{1, 1, 1},     {2, 3, 2},     {50, 1, 3},
                                       {900, 2, 300}, {60, 1500, 1}, {400, 13, 25}};
    for (size_t i = 0; i < ESF_COUNT_OF(shapes); i++) {
        const size_t n = shapes[i][0], d = shapes[i][1], classes = shapes[i][2];
        example made = make_example(test_blobs(i, n, d, classes, 5), n, d, classes);
        for (size_t row = 0; row < n; row++) /* the last of several classes stays empty */
            label(&made, row, (int32_t)(row % esf_max(classes - 1, 1)), (double)row);
        plot_report *report = plot_report_create("");
        plot_output output;
        REQUIRE_OK(plot_add_common_charts(report, collect(&made, n)));
        REQUIRE_OK(plot_report_render(report, &output));
        if (output.warning)
            printf("\n    shape %zu: %s", i, output.warning);
        CU_ASSERT(!output.warning && output.file_count >= 4);
        plot_report_free(report);
        free_example(&made);
    }
}

TEST_MAIN(TEST(a_small_table_is_kept_whole), TEST(known_classes_are_joined_by_name),
          TEST(too_many_known_classes_are_left_out), TEST(a_large_table_gives_a_small_fair_sample),
          TEST(every_chart_is_drawn_for_odd_shapes))
