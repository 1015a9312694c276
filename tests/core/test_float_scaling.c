/* A table of floats is scaled in floats where it can be, and must still give the doubles' bits. */
#include "core/base/random.h"
#include "core/data/dataset.h"
#include "tests/support/harness.h"

#include <math.h>

enum {
    ROWS = 300,
    ROUNDS = 200
};

static void expect_definition(const esf_dataset *dataset, const float *cells, size_t d) {
    const esf_scaling *scaling = esf_dataset_scaling(dataset);
    const float *rows = esf_dataset_block(dataset, 0, ROWS, TEST_NEW(float, ROWS *d));
    for (size_t i = 0; i < ROWS * d; i++) {
        const float wanted = (float)((cells[i] - scaling->offset[i % d]) * scaling->factor[i % d]);
        REQUIRE(rows[i] == wanted || (isnan(rows[i]) && isnan(wanted)));
    }
}

static void floats_give_the_bits_of_doubles(void) {
    esf_random random = esf_random_stream(1, "float scaling", 0);
    size_t in_floats = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        const size_t d = 1 + esf_random_below(&random, 9);
        const int size = (int)esf_random_below(&random, 240) - 130;
        const float centre = (float)esf_random_below(&random, 3) * 100;
        float *cells = test_blobs(round, ROWS, d, 1, 0);
        for (size_t i = 0; i < ROWS * d; i++)
            cells[i] = i == 7 ? NAN : ldexpf(cells[i] + centre, i % 11 ? size : size - 40);
        esf_dataset *dataset;
        REQUIRE_OK(esf_dataset_from_floats(
            cells, ROWS, d, round % 4 ? ESF_SCALE_NONE : ESF_SCALE_STANDARD, NULL, &dataset));
        in_floats += dataset->float_offset != NULL;
        expect_definition(dataset, cells, d);
        esf_dataset_free(dataset);
    }
    CU_ASSERT(in_floats > ROUNDS / 4 && in_floats < ROUNDS * 3 / 4);
}

TEST_MAIN(TEST(floats_give_the_bits_of_doubles))
