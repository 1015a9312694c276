/* Categories and transforms. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "simd/scale/scale.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define PEOPLE                                                                                     \
    "who,sex,pays,zone,age\nAnn,f,True,1,30\nBob,m,False,2,41\nCy,m,True,1,52\nDi,f,,2,63\n"       \
    "Ed,m,True,1,74\n"
#define ONE(list, count, name) .list = (const char *[]){name}, .count = 1

enum {
    LISTING_BYTES = 256
};

typedef struct {
    esf_table *table;
    esf_dataset *dataset;
} loaded;

static esf_status load(const char *text, esf_dataset_options options, loaded *data) {
    *data = (loaded){0};
    REQUIRE_OK(esf_table_read(test_file(text), NULL, NULL, &data->table));
    return esf_dataset_from_table(data->table, &options, NULL, &data->dataset);
}

static void unload(loaded *data) {
    esf_dataset_free(data->dataset);
    esf_table_free(data->table);
}

static void expect_columns(const char *text, esf_dataset_options options, const char *expected) {
    loaded data;
    REQUIRE_OK(load(text, options, &data));
    const esf_scaling *scaling = esf_dataset_scaling(data.dataset);
    char listing[LISTING_BYTES] = "", *at = listing;
    for (size_t j = 0; j < scaling->columns; j++) {
        at += esf_scaling_describe_column(scaling, j, at, LISTING_BYTES / 4);
        at = stpcpy(at, ";");
    }
    CU_ASSERT_STRING_EQUAL(listing, expected);
    unload(&data);
}

static void text_is_a_category_where_it_is_wanted(void) {
    expect_columns(PEOPLE, (esf_dataset_options){0}, "zone;age;");
    expect_columns(PEOPLE, (esf_dataset_options){.use_categories = true},
                   "sex=f;sex=m;pays=FALSE;pays=TRUE;zone;age;");
    expect_columns(PEOPLE, (esf_dataset_options){ONE(columns, column_count, "sex")},
                   "sex=f;sex=m;");
    expect_columns(PEOPLE, (esf_dataset_options){ONE(categorical, categorical_count, "zone")},
                   "zone=1;zone=2;age;");
    expect_columns("id,genre\n1,a\n2,b\n3,a\n4,b\n", (esf_dataset_options){0}, "genre=a;genre=b;");
    expect_columns("w,genre\n2,a\n0,c\n3,b\n", (esf_dataset_options){.weight_column = "w"},
                   "genre=a;genre=b;");
}

static void fresh_levels_are_matched_and_unseen_ones_are_missing(void) {
    loaded data, fresh;
    REQUIRE_OK(load(
        PEOPLE,
        (esf_dataset_options){ONE(categorical, categorical_count, "zone"), .use_categories = true},
        &data));
    const esf_scaling *scaling = esf_dataset_scaling(data.dataset);
    REQUIRE(scaling->columns == 7);
    REQUIRE_OK(load("age,zone,pays,sex\n41,2.0,false,m\n41,3,FALSE,x\n",
                    (esf_dataset_options){.scaling = scaling}, &fresh));
    const float *bob = esf_dataset_block(data.dataset, 1, 1, NULL);
    const float *rows = esf_dataset_block(fresh.dataset, 0, 2, NULL);
    for (size_t j = 0; j < 7; j++) {
        const bool unseen = j < 2 || j == 4 || j == 5;
        CU_ASSERT(rows[j] == bob[j] && (unseen ? isnan(rows[7 + j]) : rows[7 + j] == bob[j]));
    }
    CU_ASSERT(bob[0] == -0.4F && bob[1] == 0.4F);
    const esf_findings *findings = esf_dataset_findings(fresh.dataset);
    CU_ASSERT(findings->unseen_cells == 2 && findings->unseen.line == 3);
    unload(&fresh);
    unload(&data);
}

static void transforms_take_all_columns_or_the_named(void) {
    const esf_dataset_options asinh_of = {.transform = ESF_TRANSFORM_ASINH,
                                          .cofactors = (const char *[]){"5", "age=150"},
                                          .cofactor_count = 2};
    expect_columns(PEOPLE, asinh_of, "asinh(zone / 5);asinh(age / 150);");
    const esf_dataset_options log_of = {.use_categories = true,
                                        .transform = ESF_TRANSFORM_LOG,
                                        ONE(transformed, transformed_count, "age")};
    loaded data;
    REQUIRE_OK(load(PEOPLE, log_of, &data));
    const esf_scaling *scaling = esf_dataset_scaling(data.dataset);
    const float *row = esf_dataset_block(data.dataset, 0, 1, NULL);
    CU_ASSERT_DOUBLE_EQUAL(row[4] / scaling->factor[4] + scaling->offset[4], 1, 1e-6);
    CU_ASSERT_DOUBLE_EQUAL(row[5] / scaling->factor[5] + scaling->offset[5], log(30), 1e-6);
    unload(&data);
}

static void what_cannot_be_transformed_is_refused(void) {
    const struct {
        esf_dataset_options options;
        esf_status status;
        const char *text;
    } cases[] = {
        {{.transform = ESF_TRANSFORM_LOG},
         ESF_ERROR_INPUT,
         "line 3, column 1 (a): 0 has no logarithm"},
        {{.transform = ESF_TRANSFORM_LOG, ONE(transformed, transformed_count, "b")},
         ESF_ERROR_INPUT,
         "'b' cannot be transformed"},
        {{.cofactor = 5}, ESF_ERROR_ARGUMENT, "needs `transform=asinh`"},
        {{ONE(transformed, transformed_count, "a")}, ESF_ERROR_ARGUMENT, "needs `transform=log`"},
        {{.transform = ESF_TRANSFORM_ASINH, ONE(cofactors, cofactor_count, "a=0")},
         ESF_ERROR_ARGUMENT,
         "positive number"}};
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++) {
        loaded data;
        EXPECT_ERROR(load("a,b\n1,x\n0,y\n", cases[i].options, &data), cases[i].status,
                     cases[i].text);
        unload(&data);
    }
}

static void the_kernel_agrees_with_the_c_library_at_any_size(void) {
    esf_random random = esf_random_stream(1, "curves", 0);
    double worst = 0;
    for (int round = 0; round < 20000; round++) {
        const int exponent = round % 2 ? round / 2 % 2090 - 1070 : round / 2 % 8 - 4;
        const double x = ldexp(1 + esf_random_uniform(&random), exponent);
        double cells[] = {x, -x, x, NAN};
        esf_scale_kernels_scalar.transform(cells, 4, (const double[]){-1, 1, 0, 1});
        worst = fmax(worst, fmax(fabs(cells[0] / log(x) - 1), fabs(cells[1] / asinh(-x) - 1)));
        worst = cells[2] == x && isnan(cells[3]) && isfinite(cells[0] + cells[1]) ? worst : 1;
    }
    CU_ASSERT(worst < 8 * DBL_EPSILON);
}

TEST_MAIN(TEST(text_is_a_category_where_it_is_wanted),
          TEST(fresh_levels_are_matched_and_unseen_ones_are_missing),
          TEST(transforms_take_all_columns_or_the_named),
          TEST(what_cannot_be_transformed_is_refused),
          TEST(the_kernel_agrees_with_the_c_library_at_any_size))
