#include "tests/support/harness.h"
#include "tests/support/models.h"

#include <math.h>
#include <string.h>

static float *embed(const float *rows, size_t n, size_t d, uint64_t seed, esf_context context) {
    esf_dataset *dataset = test_dataset(rows, n, d, ESF_SCALE_NONE);
    float *plane = TEST_NEW(float, 2 * n);
    REQUIRE_OK(esf_embed(dataset, seed, &context, plane));
    esf_dataset_free(dataset);
    return plane;
}

/* How many rows have one of their own blob nearest in the plane. */
static double share_beside_their_kind(const float *plane, size_t n, size_t blobs) {
    uint32_t *nearest = TEST_NEW(uint32_t, n);
    REQUIRE_OK(esf_neighbour_graph(plane, n, 2, ESF_METRIC_EUCLIDEAN, NULL,
                                   &(esf_neighbours){1, nearest, NULL}));
    double alike = 0;
    for (size_t row = 0; row < n; row++)
        alike += nearest[row] % blobs == row % blobs;
    return alike / (double)n;
}

/* Two principal components could not keep so many apart. */
static void wide_blobs_stay_apart(void) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        const float *plane =
            embed(test_blobs(seed, 1200, 60, 40, 1), 1200, 60, seed, (esf_context){0});
        CU_ASSERT(share_beside_their_kind(plane, 1200, 40) > 0.98);
    }
}

static void rows_beyond_the_sample_join_their_kind(void) {
    const size_t n = 26000, d = 6;
    float *rows = test_blobs(4, n, d, 12, 8);
    rows[3] = NAN;
    const float *plane = embed(rows, n, d, 1, (esf_context){.threads = 3});
    CU_ASSERT(share_beside_their_kind(plane, n, 12) > 0.995);
}

static void only_the_seed_changes_the_bits(void) {
    const size_t n = 1100, bytes = 2 * n * sizeof(float);
    const float *rows = test_blobs(5, n, 9, 4, 2);
    const void *reference = embed(rows, n, 9, 1, (esf_context){ESF_ISA_SCALAR, .threads = 1});
    CU_ASSERT(memcmp(reference, (void *)embed(rows, n, 9, 1, (esf_context){.threads = 3}), bytes) ==
              0);
    CU_ASSERT(memcmp(reference, (void *)embed(rows, n, 9, 2, (esf_context){0}), bytes) != 0);
}

static void tiny_repeated_and_blank_rows_get_their_due(void) {
    for (size_t n = 2; n < 40; n += 3) {
        float rows[80];
        for (size_t i = 0; i < 2 * n; i++)
            rows[i] = i < 2 ? NAN : (float)(i % 4);
        const float *plane = embed(rows, n, 2, n, (esf_context){0});
        for (size_t i = 0; i < 2 * n; i++)
            CU_ASSERT(i < 2 ? isnan(plane[i]) : isfinite(plane[i]));
    }
}

/* Three straight arms from row 0, each along a column of its own. */
static void a_tree_keeps_its_arms_apart(void) {
    enum {
        ARMS = 3,
        ROWS = 1 + 8 * ARMS
    };
    float rows[ROWS][ARMS] = {{0}}, plane[ROWS][2];
    uint32_t parent[ROWS];
    for (size_t i = 1; i < ROWS; i++)
        rows[i][i % ARMS] = ceilf((float)i / ARMS);
    REQUIRE_OK(esf_embed_tree(rows[0], ROWS, ARMS, NULL, parent, plane[0]));
    for (size_t i = 0; i < ROWS; i++) {
        CU_ASSERT_EQUAL(parent[i], i > ARMS ? i - ARMS : 0);
        for (size_t j = 0; j < i; j++) {
            const float gap = hypotf(plane[i][0] - plane[j][0], plane[i][1] - plane[j][1]);
            CU_ASSERT(j == parent[i] ? gap > 2 && gap < 3 : gap > 4);
        }
    }
    EXPECT_ERROR(esf_embed_tree(rows[0], 0, ARMS, NULL, parent, plane[0]), ESF_ERROR_ARGUMENT,
                 "1 to 2000 rows");
}

TEST_MAIN(TEST(a_tree_keeps_its_arms_apart), TEST(wide_blobs_stay_apart),
          TEST(rows_beyond_the_sample_join_their_kind), TEST(only_the_seed_changes_the_bits),
          TEST(tiny_repeated_and_blank_rows_get_their_due))
