/* The k nearest neighbours and the neighbour graph, against a full sort of every score. */
#include "core/base/numbers.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    float cost;
    uint32_t code;
} entry;

static int by_cost_then_code(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return a->cost != b->cost ? (a->cost < b->cost ? -1 : 1) : (a->code < b->code ? -1 : 1);
}

static esf_neighbours new_neighbours(size_t n, size_t count) {
    return (esf_neighbours){count, TEST_NEW(uint32_t, n * count), TEST_NEW(float, n *count)};
}

/* A table searched against itself leaves each row out. */
static esf_neighbours by_sorting(const float *rows, size_t n, const float *codes, size_t k,
                                 size_t d, esf_metric metric, size_t count) {
    const esf_neighbours sorted = new_neighbours(n, count);
    float *scores = TEST_NEW(float, n *k);
    entry *entries = TEST_NEW(entry, k);
    REQUIRE_OK(esf_scores(rows, n, codes, k, d, metric, NULL, scores));
    for (size_t row = 0; row < n; row++, scores += k) {
        size_t listed = 0;
        for (uint32_t code = 0; code < k; code++)
            if (rows != codes || code != row)
                entries[listed++] =
                    (entry){metric == ESF_METRIC_DOT ? -scores[code] : scores[code], code};
        qsort(entries, listed, sizeof *entries, by_cost_then_code);
        for (size_t place = 0; place < count; place++) {
            sorted.index[row * count + place] = entries[place].code;
            sorted.score[row * count + place] = scores[entries[place].code];
        }
    }
    return sorted;
}

static bool same_bytes(const void *a, const void *b, size_t count) {
    return memcmp(a, b, count * sizeof(float)) == 0;
}

static bool same(const esf_neighbours *a, const esf_neighbours *b, size_t n) {
    return same_bytes(a->index, b->index, n * a->count) &&
           same_bytes(a->score, b->score, n * a->count);
}

static const struct {
    size_t k, d, count;
} shapes[] = {{1, 3, 1},    {9, 2, 9},      {700, 1, 5},   {900, 2, 15},  {1200, 6, 256},
              {800, 13, 2}, {1000, 40, 33}, {300, 150, 7}, {500, 20, 499}};

/* Odd seeds lie on a lattice, which is full of ties and copies. */
static float *draw(size_t seed, size_t n, size_t d) {
    float *cells = test_blobs(seed, n, d, 7, 2);
    for (size_t cell = 0; seed % 2 && cell < n * d; cell++)
        cells[cell] = roundf(cells[cell]);
    return cells;
}

static void neighbours_are_the_head_of_the_sorted_scores(void) {
    const size_t n = 130;
    for (size_t seed = 0; seed < 4 * ESF_COUNT_OF(shapes); seed++) {
        const size_t k = shapes[seed / 4].k;
        const size_t d = shapes[seed / 4].d;
        const size_t count = shapes[seed / 4].count;
        const esf_metric metric = seed % 4 < 2 ? ESF_METRIC_EUCLIDEAN : ESF_METRIC_DOT;
        float *rows = draw(seed, n + k, d);
        const float *codes = rows + n * d;
        rows[3 * d] = NAN;
        rows[5 * d] = 3e38F;
        const esf_neighbours expected = by_sorting(rows, n, codes, k, d, metric, count);
        for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++) {
            if (!esf_isa_supported(isa))
                continue;
            const esf_context context = {.isa = isa, .threads = 1 + seed % 3};
            esf_neighbours found = new_neighbours(n, count);
            REQUIRE_OK(esf_search_k(rows, n, codes, k, d, metric, &context, &found));
            REQUIRE(same(&found, &expected, n));
            esf_codebook *book = NULL;
            found = new_neighbours(n, count);
            REQUIRE_OK(esf_codebook_prepare(codes, k, d, metric, 0, &context, &book));
            CU_ASSERT(esf_codebook_search_k(book, rows, n, &context, &found) == ESF_OK);
            esf_codebook_free(book);
            REQUIRE(same(&found, &expected, n));
        }
    }
}

static void the_graph_leaves_each_row_out_but_not_its_copies(void) {
    for (size_t seed = 4; seed < 2 * ESF_COUNT_OF(shapes); seed++) {
        const size_t n = shapes[seed / 2].k;
        const size_t d = shapes[seed / 2].d;
        const size_t count = shapes[seed / 2].count;
        const esf_metric metric = seed % 5 ? ESF_METRIC_EUCLIDEAN : ESF_METRIC_DOT;
        const float *rows = draw(seed, n, d);
        const esf_neighbours expected = by_sorting(rows, n, rows, n, d, metric, count);
        for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++) {
            if (!esf_isa_supported(isa))
                continue;
            const esf_neighbours found = new_neighbours(n, count);
            REQUIRE_OK(esf_neighbour_graph(rows, n, d, metric, &(esf_context){.isa = isa}, &found));
            REQUIRE(same(&found, &expected, n));
        }
    }
}

static void an_example_and_bad_arguments(void) {
    const float codes[] = {5, 1, 3, 1};
    const float row = 2;
    uint32_t index[4];
    REQUIRE_OK(esf_nearest_k(&row, 1, codes, 4, 1, 4, index, NULL));
    CU_ASSERT(index[0] == 1 && index[1] == 2 && index[2] == 3 && index[3] == 0);
    EXPECT_ERROR(esf_nearest_k(&row, 1, codes, 4, 1, 5, index, NULL), ESF_ERROR_ARGUMENT,
                 "5 neighbours were asked for among 4 codes");
    EXPECT_ERROR(esf_nearest_k(&row, 1, codes, 4, 1, 0, index, NULL), ESF_ERROR_ARGUMENT,
                 "0 neighbours");
    EXPECT_ERROR(esf_nearest_k(&row, 1, codes, 4, 1, 2, NULL, NULL), ESF_ERROR_ARGUMENT, "NULL");
    const esf_neighbours four = {4, index, NULL};
    EXPECT_ERROR(esf_neighbour_graph(codes, 4, 1, ESF_METRIC_EUCLIDEAN, NULL, &four),
                 ESF_ERROR_ARGUMENT, "among 3 other rows");
    EXPECT_ERROR(esf_neighbour_graph(codes, 4, 1, ESF_METRIC_EUCLIDEAN, NULL, NULL),
                 ESF_ERROR_ARGUMENT, "NULL");
    EXPECT_ERROR(esf_codebook_search_k(NULL, &row, 1, NULL, &four), ESF_ERROR_ARGUMENT, "NULL");
}

TEST_MAIN(TEST(neighbours_are_the_head_of_the_sorted_scores),
          TEST(the_graph_leaves_each_row_out_but_not_its_copies),
          TEST(an_example_and_bad_arguments))
