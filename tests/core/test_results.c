#include "core/base/number_text.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/base/text_cell.h"
#include "core/model/model.h"
#include "tests/support/harness.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *written;
static size_t written_size;

static FILE *start_text(void) {
    return open_memstream(&written, &written_size);
}

static const char *end_text(FILE *stream) {
    fclose(stream);
    const char *copy = memcpy(TEST_NEW(char, written_size + 1), written, written_size);
    free(written);
    return copy;
}

static const char *text_of(char *(*write)(char *, double), double number) {
    char *text = TEST_NEW(char, ESF_NUMBER_TEXT_BYTES + 1);
    *write(text, number) = '\0';
    return text;
}

static void numbers_are_short_and_plain(void) {
    const struct {
        double number;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0, "0"},
                 {1500, "1500"},
                 {-12.25, "-12.25"},
                 {0.1, "0.1"},
                 {0.00001234, "0.00001234"},
                 {1e-6, "1e-6"},
                 {1.5e-30, "1.5e-30"},
                 {1e15, "1000000000000000"},
                 {1e16, "1e16"},
                 {NAN, ""},
                 {-DBL_MAX, "-1.7976931348623157e308"}};
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++)
        CU_ASSERT_STRING_EQUAL(text_of(esf_double_text, cases[i].number), cases[i].text);
    CU_ASSERT_STRING_EQUAL(text_of(esf_length_text, 0.3F), "0.3");
    CU_ASSERT_STRING_EQUAL(text_of(esf_length_text, 2e60), "2e60");
    CU_ASSERT_STRING_EQUAL(text_of(esf_length_text, 2e-60), "2e-60");
}

static void any_number_reads_back_the_same(void) {
    esf_random random = esf_random_stream(1, "number text", 0);
    size_t wrong = 0;
    for (size_t i = 0; i < 50000; i++) {
        const double fraction = esf_random_normal(&random);
        const int reach = i % 2 ? 70 : 1020;
        const double number =
            ldexp(fraction, (int)esf_random_below(&random, 2 * (size_t)reach) - reach);
        char text[ESF_NUMBER_TEXT_BYTES + 1];
        *esf_double_text(text, number) = '\0';
        wrong += strtod(text, NULL) != number;
        *esf_float_text(text, (float)number) = '\0';
        wrong += isfinite((float)number) && strtof(text, NULL) != (float)number;
    }
    CU_ASSERT_EQUAL(wrong, 0);
}

static void text_stays_text_and_numbers_stay_numbers(void) {
    const char *const cases[][2] = {
        {"setosa", "setosa"},  {"=1+1", "'=1+1"},      {"@a", "'@a"},
        {"-1+1", "'-1+1"},     {"+a", "'+a"},          {" =1", "' =1"},
        {"-1", "-1"},          {"+2.5e-3", "+2.5e-3"}, {"-", "-"},
        {"a,b", "\"a,b\""},    {"a\"b", "\"a\"\"b\""}, {"a\nb", "\"a\nb\""},
        {"=a,b", "\"'=a,b\""}, {" a", "\" a\""},       {"", ""}};
    esf_arena arena = {0};
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++)
        CU_ASSERT_STRING_EQUAL(esf_text_cell(&arena, cases[i][0]), cases[i][1]);
    esf_arena_free(&arena);
}

static esf_model *example_model(size_t class_names) {
    const esf_scaling scaling = {ESF_SCALE_NONE,
                                 2,
                                 (const char *const[]){"=mass", "radius"},
                                 (const double[]){1.7e9, 5.843},
                                 (const double[]){0.25, 0.25},
                                 .distance_unit = 4};
    const float codes[] = {0.125F, (float)((5.1 - 5.843) / 4), -1, (float)(-5.843 / 4)};
    esf_model *model = NULL;
    REQUIRE_OK(esf_model_create("compete", &scaling, &model));
    esf_model_set_tensor(model, "codes", ESF_FLOAT32, 2, 2, codes);
    esf_model_set_tensor(model, "unit.class", ESF_INT32, 2, 1, (int32_t[]){1, 0});
    esf_model_set_tensor(model, "unit.radius", ESF_FLOAT32, 2, 1, (float[]){0.1F, 2});
    esf_model_set_class_names(model, (const char *const[]){"-1", "=b,c"}, class_names);
    REQUIRE_OK(esf_model_finish(model, &model));
    return model;
}

static void codes_are_in_the_units_of_the_data(void) {
    esf_model *model = example_model(2);
    FILE *stream = start_text();
    REQUIRE_OK(esf_codes_write(model, stream));
    CU_ASSERT_STRING_EQUAL(end_text(stream), "unit,'=mass,radius,class,unit.radius\n"
                                             "0,1700000000.5,5.1,\"'=b,c\",0.4\n"
                                             "1,1699999996,0,-1,8\n");
    esf_model_free(model);
}

static const char *labels_text(size_t class_names) {
    esf_model *model = example_model(class_names);
    const esf_labels labels = {.class_index = (int32_t[]){1, ESF_NO_CLASS, 0},
                               .unit = (uint32_t[]){0, ESF_NO_UNIT, 1},
                               .distance = (double[]){0.25, NAN, 9},
                               .inside = (bool[]){true, false, false}};
    FILE *stream = start_text();
    REQUIRE_OK(esf_labels_write_header(model, stream));
    REQUIRE_OK(esf_labels_write(model, &labels, 5000000000, 3, NULL, stream));
    EXPECT_ERROR(esf_labels_write(model, &(esf_labels){0}, 0, 1, NULL, stream), ESF_ERROR_ARGUMENT,
                 "lack");
    esf_model_free(model);
    return end_text(stream);
}

/* As in a program that was written when its network had fewer outputs. */
static void marks_that_were_not_asked_for_leave_empty_cells(void) {
    esf_model *model = example_model(0);
    const esf_labels labels = {
        .class_index = (int32_t[]){1}, .unit = (uint32_t[]){0}, .distance = (double[]){0.25}};
    FILE *stream = start_text();
    REQUIRE_OK(esf_labels_write(model, &labels, 0, 1, NULL, stream));
    CU_ASSERT_STRING_EQUAL(end_text(stream), "0,1,0,0.25,\n");
    esf_model_free(model);
}

static void labels_have_a_class_or_a_prediction(void) {
    CU_ASSERT_STRING_EQUAL(labels_text(0), "row,class,unit,distance,inside\n"
                                           "5000000000,1,0,0.25,1\n"
                                           "5000000001,,,,\n"
                                           "5000000002,0,1,9,0\n");
    CU_ASSERT_STRING_EQUAL(labels_text(2), "row,unit,distance,inside,prediction\n"
                                           "5000000000,0,0.25,1,\"'=b,c\"\n"
                                           "5000000001,,,,\n"
                                           "5000000002,1,9,0,-1\n");
}

static void labels_do_not_depend_on_the_threads(void) {
    const size_t rows = 100003;
    const esf_labels labels = {.class_index = TEST_NEW(int32_t, rows),
                               .unit = TEST_NEW(uint32_t, rows),
                               .distance = TEST_NEW(double, rows),
                               .inside = TEST_NEW(bool, rows)};
    FILE *stream = start_text();
    for (size_t i = 0; i < rows; i++) {
        labels.distance[i] = (double)i + 0.5;
        fprintf(stream, "%zu,0,0,%zu.5,0\n", i, i);
    }
    const char *expected = end_text(stream);
    esf_model *model = example_model(0);
    for (size_t threads = 1; threads <= 3; threads++) {
        stream = start_text();
        REQUIRE_OK(
            esf_labels_write(model, &labels, 0, rows, &(esf_context){.threads = threads}, stream));
        CU_ASSERT_STRING_EQUAL(end_text(stream), expected);
    }
    esf_model_free(model);
}

TEST_MAIN(TEST(numbers_are_short_and_plain), TEST(any_number_reads_back_the_same),
          TEST(text_stays_text_and_numbers_stay_numbers), TEST(codes_are_in_the_units_of_the_data),
          TEST(marks_that_were_not_asked_for_leave_empty_cells),
          TEST(labels_have_a_class_or_a_prediction), TEST(labels_do_not_depend_on_the_threads))
