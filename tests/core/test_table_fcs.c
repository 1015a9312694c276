/* FCS files as the standard has them, and as instruments write them. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/data/cofactors.h"
#include "tests/support/fcs_file.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FLOATS "$DATATYPE/F/$BYTEORD/1,2,3,4/$MODE/L/"
#define TWO_BY_TWO FLOATS "$PAR/2/$TOT/2/$P1N/FL1-A/$P2N/FL2-A/"

enum {
    TEXT_BYTES = 1024,
    MANY_EVENTS = 400000
};

static const float four[] = {1.5F, -2, 300, 4e5F};

static const char *save(test_fcs made, bool zipped, size_t bytes_lost) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    if (!made.events) {
        made.events = four;
        made.bytes = sizeof four;
    }
    test_write_fcs(&made, file);
    fclose(file);
    const char *path =
        (zipped ? test_gzip_file : test_binary_file)(bytes, size - esf_min(size, bytes_lost));
    free(bytes);
    return path;
}

static esf_table *read_fcs(test_fcs made, const esf_read_options *options) {
    esf_table *table = NULL;
    REQUIRE_OK(esf_table_read(save(made, false, 0), options, NULL, &table));
    return table;
}

/* Frees the table. */
static void expect_cells(esf_table *table, const double *expected, size_t count) {
    const size_t columns = esf_table_columns(table);
    REQUIRE(esf_table_rows(table) * columns == count);
    for (size_t i = 0; i < count; i++)
        CU_ASSERT_DOUBLE_EQUAL(esf_matrix_cell(&table->cells, i / columns, i % columns),
                               expected[i], 1e-13 * fabs(expected[i]));
    esf_table_free(table);
}

#define EXPECT_CELLS(table, ...)                                                                   \
    expect_cells(table, (const double[]){__VA_ARGS__},                                             \
                 ESF_COUNT_OF(((const double[]){__VA_ARGS__})))

static void integers_of_mixed_widths_are_masked(void) {
#define MIXED                                                                                      \
    "$DATATYPE/I/$PAR/5/$TOT/1/$P1B/8/$P1R/256/$P2B/16/$P2R/1000/$P3B/24/$P3R/16777216/$P4B/32/"   \
    "$P4R/262144/$P5B/64/"
    static const char little[] = "\xff"
                                 "\x02\xfd"
                                 "\1\2\3"
                                 "\5\0\x07\xff"
                                 "\0\0\0\0\1\0\0\0";
    static const char big[] = "\xff"
                              "\xfd\x02"
                              "\3\2\1"
                              "\xff\x07\0\5"
                              "\0\0\0\1\0\0\0\0";
    const test_fcs files[] = {
        {.keywords = MIXED "$BYTEORD/1,2/", .events = little, .bytes = sizeof little - 1},
        {.keywords = MIXED "$byteord/ 4, 3, 2, 1/", .events = big, .bytes = sizeof big - 1}};
    for (size_t i = 0; i < ESF_COUNT_OF(files); i++)
        EXPECT_CELLS(read_fcs(files[i], NULL), 255, 0x102, 0x030201, 0x30005, 0x1p32);
}

static void each_channel_may_have_its_own_type(void) {
    static const char event[] = "\x3f\xb9\x99\x99\x99\x99\x99\x9a"
                                "\xc0\x20\0\0"
                                "\1\0";
    EXPECT_CELLS(read_fcs((test_fcs){.version = "3.2",
                                     .events = event,
                                     .bytes = sizeof event - 1,
                                     .keywords = "$DATATYPE/D/$BYTEORD/4,3,2,1/$PAR/3/$TOT/1/"
                                                 "$P2DATATYPE/F/$P3DATATYPE/I/$P3B/16/$P3R/1024/"},
                          NULL),
                 0.1, -2.5, 256);
}

static void gain_and_logarithms_are_undone(void) {
    static const uint8_t events[] = {0, 2,  8, 10, 1, 0,  2, 20, 3, 1,
                                     0, 30, 2, 3,  4, 40, 1, 1,  1, 50};
    const char *keywords =
        "$DATATYPE/I/$BYTEORD/1,2/$PAR/4/$P1B/8/$P1R/4/$P1E/4,0/$P2B/8/$P2R/8/$P2E/ 8.0,0.5/"
        "$P3B/8/$P3G/4/$P4B/8/$P4N/TIME/$P4G/9/$TIMESTEP/0.1/";
    EXPECT_CELLS(read_fcs((test_fcs){.version = "2.0",
                                     .keywords = keywords,
                                     .events = events,
                                     .bytes = sizeof events,
                                     .no_keyword_offsets = true},
                          NULL),
                 1, 50, 2, 1, 10, 0.5, 0.5, 2, 1000, 5, 0, 3, 100, 500, 1, 4, 10, 5, 0.25, 5);
}

static void offsets_as_instruments_write_them(void) {
    test_fcs files[] = {
        {.no_header_offsets = true}, {.no_keyword_offsets = true}, {.end_error = 1},
        {.end_error = -1},           {.end_error = 500},           {.header_start_error = -40},
        {.keyword_start_error = -40}};
    for (size_t i = 0; i < 2 * ESF_COUNT_OF(files); i++) {
        files[i / 2].keywords = TWO_BY_TWO;
        esf_table *table = NULL;
        REQUIRE_OK(esf_table_read(save(files[i / 2], i % 2, 0), NULL, NULL, &table));
        EXPECT_CELLS(table, 1.5, -2, 300, 4e5);
    }
}

static void declared_values_are_missing(void) {
    esf_table *table =
        read_fcs((test_fcs){.keywords = TWO_BY_TWO}, &(esf_read_options){.missing = "-2"});
    CU_ASSERT(isnan(esf_matrix_cell(&table->cells, 0, 1)) &&
              esf_matrix_cell(&table->cells, 1, 0) == 300);
    esf_table_free(table);
}

static void columns_go_by_marker_or_by_channel(void) {
    const float event[5] = {0};
    esf_table *table = read_fcs(
        (test_fcs){.events = event,
                   .bytes = sizeof event,
                   .supplement = "$P5S/5 \xb5m/",
                   .keywords = FLOATS "$PAR/5/$TOT/1/NOTE//$P1N/PE-A/$P1S/NK1//1///$P2N/APC-A/$P2S/"
                                      " /$P3N/V1/$P3S/dump/$P4N/V2/$P4S/dump/$P5N/V3/   "},
        NULL);
    static const char *const names[][2] = {
        {"NK1/1/", "pe-a"}, {"APC-A", "APC-A"}, {"V1", "V1"}, {"V2", "V2"}, {"5 \u00b5m", "V3"}};
    for (size_t j = 0; j < ESF_COUNT_OF(names); j++) {
        size_t column = SIZE_MAX;
        CU_ASSERT_STRING_EQUAL(esf_table_column_name(table, j), names[j][0]);
        CU_ASSERT(esf_table_find_column(table, names[j][1], &column) == ESF_OK && column == j);
    }
    esf_table_free(table);
}

static double cofactor_of(const esf_table *table, size_t column) {
    double cofactor = -1;
    REQUIRE_OK(esf_choose_cofactor(table, column, &cofactor));
    return cofactor;
}

static void time_scatter_and_shape_are_known(void) {
    static const struct {
        const char *keywords;
        esf_column_role role;
    } cases[] = {{"$P1N/Time/", ESF_ROLE_TIME},
                 {"$P1N/HDR-T/", ESF_ROLE_TIME},
                 {"$P1N/FSC-A/", ESF_ROLE_SCATTER},
                 {"$P1N/SS INT LIN/", ESF_ROLE_SCATTER},
                 {"$P1N/Violet SSC-H/", ESF_ROLE_SCATTER},
                 {"$P1N/P1/$P1S/Side Scatter/", ESF_ROLE_SCATTER},
                 {"$P1N/A/$P1TYPE/Forward Scatter/", ESF_ROLE_SCATTER},
                 {"$P1N/Event_length/", ESF_ROLE_PULSE_SHAPE},
                 {"$P1N/Residual/", ESF_ROLE_PULSE_SHAPE},
                 {"$P1N/PE-W/", ESF_ROLE_PULSE_SHAPE},
                 {"$P1N/FL1-A/$P1S/CFSE/", ESF_ROLE_DATA},
                 {"$P1N/FL1-A/$P1S/Tim-3/", ESF_ROLE_DATA}};
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++) {
        char keywords[TEXT_BYTES];
        sprintf(keywords, FLOATS "$PAR/1/$TOT/4/%s", cases[i].keywords);
        esf_table *table = read_fcs((test_fcs){.keywords = keywords}, NULL);
        CU_ASSERT_EQUAL(table->roles[0], cases[i].role);
        CU_ASSERT_EQUAL(cofactor_of(table, 0) > 0, cases[i].role == ESF_ROLE_DATA);
        esf_table_free(table);
    }
}

static void spillover_is_undone(void) {
    /* 100 of the first dye and 8 of the second; a quarter of the first spills, and half of the
     * second. */
    const float event[] = {104, 7, 33};
    static const char *const matrices[] = {
        "$SPILLOVER/2,A,B,1,0.25,0.5,1/", "SPILL/2, B, A, 1, 0.5, 0.25, 1/",
        "$SPILLOVER/2,1,3,1,0.25,0.5,1/", "SPILL/3,A,gone,B,1,0.1,0.25,0.2,1,0.3,0.5,0.4,1/"};
    for (size_t i = 0; i < ESF_COUNT_OF(matrices); i++) {
        const test_fcs made = {.keywords = FLOATS "$PAR/3/$TOT/1/$P1N/A/$P2N/FSC/$P3N/B/",
                               .supplement = matrices[i],
                               .events = event,
                               .bytes = sizeof event};
        EXPECT_CELLS(read_fcs(made, NULL), 100, 7, 8);
        EXPECT_CELLS(read_fcs(made, &(esf_read_options){.no_compensate = true}), 104, 7, 33);
    }
}

static void a_matrix_without_numbers_is_none(void) {
    EXPECT_CELLS(read_fcs((test_fcs){.keywords = TWO_BY_TWO "$SPILLOVER/2,FL1-A,FL2-A/"}, NULL),
                 1.5, -2, 300, 4e5);
    EXPECT_CELLS(read_fcs((test_fcs){.keywords = TWO_BY_TWO "SPILL/0/"}, NULL), 1.5, -2, 300, 4e5);
}

static void faults_are_named(void) {
    static const char *const cases[][2] = {
        {TWO_BY_TWO "SPILL/2,FL1-A,FL2-A,1,1,1,1/", "has no inverse"},
        {TWO_BY_TWO "SPILL/2,FL1-A,FL2-A,1,0,1/", "`no_compensate`"},
        {FLOATS "$PAR/2/$TOT/3/", "claims 3 events"},
        {FLOATS "$PAR/2/$TOT/0/", "no events"},
        {FLOATS "$TOT/2/", "lacks $PAR"},
        {"$MODE/U/" TWO_BY_TWO, "histograms"},
        {"$DATATYPE/A/" TWO_BY_TWO, "$DATATYPE"},
        {"$BYTEORD/3,4,1,2/" TWO_BY_TWO, "$BYTEORD"},
        {"$DATATYPE/I/$P1B/10/" TWO_BY_TWO, "$P1B"}};
    esf_table *table = NULL;
    for (size_t i = 0; i < ESF_COUNT_OF(cases); i++)
        EXPECT_ERROR(
            esf_table_read(save((test_fcs){.keywords = cases[i][0]}, false, 0), NULL, NULL, &table),
            ESF_ERROR_INPUT, cases[i][1]);
    for (size_t lost = 1; lost < 200; lost++)
        EXPECT_ERROR(esf_table_read(save((test_fcs){.keywords = TWO_BY_TWO}, lost % 2, lost), NULL,
                                    NULL, &table),
                     ESF_ERROR_INPUT, "cut short");
}

/* Half the cells are stained. The others lie around zero, in the first two channels, or above it.
 */
static test_fcs many_events(const char *keywords) {
    esf_random random = esf_random_stream(1, "events", 0);
    float *events = TEST_NEW(float, 3 * (size_t)MANY_EVENTS);
    for (size_t i = 0; i < MANY_EVENTS; i++) {
        const double stain = (double)esf_random_below(&random, 2) * 1e5;
        events[3 * i] = (float)(stain + 30 * esf_random_normal(&random));
        events[3 * i + 1] = (float)(stain + 2000 * esf_random_normal(&random));
        events[3 * i + 2] = (float)(stain + 500 + 20 * esf_random_normal(&random));
    }
    return (test_fcs){
        .keywords = keywords, .events = events, .bytes = sizeof(float[MANY_EVENTS][3])};
}

static void cofactors_follow_the_noise(void) {
    esf_table *table = read_fcs(many_events(FLOATS "$PAR/3/"), NULL);
    CU_ASSERT(cofactor_of(table, 0) > 30 && cofactor_of(table, 0) < 45);
    CU_ASSERT(cofactor_of(table, 1) > 2000 && cofactor_of(table, 1) < 3000);
    CU_ASSERT(cofactor_of(table, 2) > 400 && cofactor_of(table, 2) < 500);
    esf_table_free(table);
    table = read_fcs((test_fcs){.keywords = FLOATS "$PAR/2/$P1N/Nd142Di/$P2N/Event_length/"}, NULL);
    CU_ASSERT(cofactor_of(table, 0) == 5 && cofactor_of(table, 1) == 0);
    esf_table_free(table);
}

static void batches_and_threads_give_the_same_bytes(void) {
    const char *path = save(many_events(FLOATS "$PAR/3/SPILL/2,1,3,1,0.3,0.1,1/"), false, 0);
    esf_table *whole = NULL;
    esf_reader *reader = NULL;
    REQUIRE_OK(esf_table_read(path, NULL, &(esf_context){.threads = 3}, &whole));
    REQUIRE_OK(esf_reader_open(path, NULL, &(esf_context){.threads = 1}, &reader));
    size_t bytes = 0, batches = 0;
    for (esf_table *batch; esf_reader_next(reader, &batch) == ESF_OK && batch; batches++) {
        CU_ASSERT_EQUAL(
            memcmp(whole->cells.base + bytes, batch->cells.base, batch->owned_cells.bytes), 0);
        bytes += batch->owned_cells.bytes;
        esf_table_free(batch);
    }
    CU_ASSERT(bytes == sizeof(double[MANY_EVENTS][3]) && batches > 1 &&
              esf_reader_share_read(reader) == 1);
    esf_reader_close(reader);
    esf_table_free(whole);
}

TEST_MAIN(TEST(integers_of_mixed_widths_are_masked), TEST(each_channel_may_have_its_own_type),
          TEST(gain_and_logarithms_are_undone), TEST(offsets_as_instruments_write_them),
          TEST(declared_values_are_missing), TEST(columns_go_by_marker_or_by_channel),
          TEST(time_scatter_and_shape_are_known), TEST(spillover_is_undone),
          TEST(a_matrix_without_numbers_is_none), TEST(faults_are_named),
          TEST(cofactors_follow_the_noise), TEST(batches_and_threads_give_the_same_bytes))
