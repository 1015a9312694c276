#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/models.h"

#include <stdlib.h>
#include <string.h>

static esf_status parse(const char *text, esf_map_codes *codes) {
    return esf_map_codes_read(test_file(text), codes);
}

static void reads_files_as_people_keep_them(void) {
    const char *const files[] = {
        "2 rect 3 1 gaussian\n1 2\n3 4\n5 -6\n",
        "\xef\xbb\xbf# a map\r\n2 RECT 3 1\r\n\r\n 1\t2 Dove Hen\r\n# more\r\n+3 4e0 7\r\n5. -6",
        "%1 3\n%2\n1.0 2.0 \n3 4 \n5 -6 \n", "# ESOM\r% 1 3\r% 2\r% 1 1\r% a\tb\r1 2\r3 4\r5 -6\r"};
    const double expected[] = {1, 2, 3, 4, 5, -6};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        esf_map_codes codes;
        REQUIRE_OK(parse(files[i], &codes));
        REQUIRE(codes.grid.width == 3 && codes.grid.height == 1 && codes.columns == 2);
        for (size_t cell = 0; cell < 6; cell++)
            CU_ASSERT_EQUAL(codes.values[cell], expected[cell]);
        esf_map_codes_free(&codes);
    }
}

static void names_what_is_wrong(void) {
    const char *const cases[][2] = {
        {"", "empty"},
        {"a,b\n1,2\n", "not a map's codebook"},
        {"2\n1 2\n", "not a map's codebook"},
        {"%1\n%1\n5\n", "'%DIMENSION'"},
        {"1 rect 1 1 cone\n1\n", "bubble or gaussian"},
        {"1 rect 2000 2000\n1\n", "claims 4000000 units in its header, but has 1"},
        {"1 rect 1 1\n1\n2\n", "but has 2"},
        {"2 rect 1 1\n\n1.000\n", "line 3: the row has 1 cell,"},
        {"2 rect 1 1\n1 x\n", "line 2, column 2 (x2): a code must be a finite number"},
        {"1 rect 1 1\ninf\n", "finite number"},
        {"%1 1\n%1\n1 2\n", "the row has 2 cells"}};
    esf_map_codes codes;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_ERROR(parse(cases[i][0], &codes), ESF_ERROR_INPUT, cases[i][1]);
    EXPECT_ERROR(parse("1 rect 4000000000 4000000000\n1\n", &codes), ESF_ERROR_LIMIT, "limit");
    EXPECT_ERROR(esf_map_codes_read("absent.cod", &codes), ESF_ERROR_IO, "absent.cod");
}

static void a_written_map_comes_back_bit_for_bit(void) {
    enum {
        N = 500,
        D = 3
    };
    float *rows = test_blobs(1, N, D, 4, 3);
    for (size_t i = 0; i < N; i++)
        rows[i * D] += 1e6F;
    esf_dataset *dataset = test_dataset(rows, N, D, ESF_SCALE_NONE);
    esf_som_options options = esf_som_defaults();
    options.grid = (esf_grid){11, 7, ESF_TOPOLOGY_HEX, false};
    options.neighbourhood = ESF_NEIGHBOURHOOD_BUBBLE;
    esf_model *model = NULL;
    REQUIRE_OK(esf_som(dataset, &options, NULL, &model));
    for (int esom = 0; esom < 2; esom++) {
        FILE *stream = fopen("map", "w");
        REQUIRE(stream != NULL);
        REQUIRE_OK((esom ? esf_som_write_wts : esf_som_write_cod)(model, stream));
        fclose(stream);
        esf_map_codes codes;
        REQUIRE_OK(esf_map_codes_read("map", &codes));
        REQUIRE(codes.grid.width == 11 && codes.grid.height == 7);
        CU_ASSERT(esom || (codes.grid.topology == ESF_TOPOLOGY_HEX &&
                           codes.neighbourhood == ESF_NEIGHBOURHOOD_BUBBLE));
        options = esf_som_defaults_from(&codes);
        options.untrained = true;
        esf_model *loaded = NULL;
        REQUIRE_OK(esf_som(dataset, &options, NULL, &loaded));
        const void *before = esf_model_tensor(model, "codes")->values;
        CU_ASSERT(!memcmp(esf_model_tensor(loaded, "codes")->values, before, sizeof(float[77][D])));
        esf_model_free(loaded);
        esf_map_codes_free(&codes);
    }
    esf_model_free(model);
    esf_dataset_free(dataset);
}

TEST_MAIN(TEST(reads_files_as_people_keep_them), TEST(names_what_is_wrong),
          TEST(a_written_map_comes_back_bit_for_bit))
