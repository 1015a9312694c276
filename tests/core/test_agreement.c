/* The expected values are scikit-learn's adjusted_rand_score and normalized_mutual_info_score. */
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "tests/support/harness.h"

static esf_agreement compare(const int32_t *first, const int32_t *second, size_t n) {
    esf_agreement agreement;
    REQUIRE_OK(esf_compare_labels(first, second, n, &agreement));
    return agreement;
}

static void small_and_degenerate_examples(void) {
    static const struct {
        size_t n;
        int32_t first[8], second[8];
        double rand, information;
    } examples[] = {
        {6, {0, 0, 0, 1, 1, 1}, {0, 0, 1, 1, 2, 2}, 8.0 / 33, 0.5158037429793889},
        {8, {0, -1, 0, 0, 1, 1, 1, 7}, {0, 4, 0, 1, 1, 2, 2, -1}, 8.0 / 33, 0.5158037429793889},
        {4, {0, 0, 1, 1}, {0, 1, 0, 1}, -0.5, 0},
        {4, {0, 0, 1, 2}, {0, 0, INT32_MAX, INT32_MAX}, 4.0 / 7, 0.8},
        {4, {0, 0, 0, 0}, {0, 1, 2, 3}, 0, 0},
        {4, {0, 0, 0, 0}, {0, 0, 1, 1}, 0, 0},
        {3, {0, 0, 0}, {5, 5, 5}, 1, 1},
        {3, {0, 1, 2}, {2, 0, 1}, 1, 1},
        {1, {0}, {3}, 1, 1},
        {0, {0}, {0}, 1, 1}};
    for (size_t i = 0; i < ESF_COUNT_OF(examples); i++) {
        const esf_agreement got = compare(examples[i].first, examples[i].second, examples[i].n);
        CU_ASSERT_DOUBLE_EQUAL(got.adjusted_rand_index, examples[i].rand, 1e-15);
        CU_ASSERT_DOUBLE_EQUAL(got.normalised_mutual_information, examples[i].information, 1e-14);
    }
}

static void thousands_of_classes_in_blocks_of_any_order(void) {
    const size_t n = 300000;
    const size_t block = 1000;
    int32_t *first = TEST_NEW(int32_t, n);
    int32_t *second = TEST_NEW(int32_t, n);
    for (int32_t i = 0; i < (int32_t)n; i++) {
        first[i] = i % 3001;
        second[i] = i % 3 == 0 ? i / 7 % 2000 : first[i] % 2000;
    }
    const esf_agreement whole = compare(first, second, n);
    CU_ASSERT_DOUBLE_EQUAL(whole.adjusted_rand_index, 0.342071532946613, 1e-14);
    CU_ASSERT_DOUBLE_EQUAL(whole.normalised_mutual_information, 0.740653298868868, 1e-11);
    CU_ASSERT(whole.rows == n && whole.first_classes == 3001 && whole.second_classes == 2000);

    esf_contingency *table = NULL;
    REQUIRE_OK(esf_contingency_create(&table));
    for (size_t end = n; end > 0; end -= block)
        REQUIRE_OK(esf_contingency_add(table, first + end - block, second + end - block, block));
    esf_agreement pieced;
    REQUIRE_OK(esf_contingency_agreement(table, &pieced));
    CU_ASSERT(pieced.adjusted_rand_index == whole.adjusted_rand_index);
    CU_ASSERT(pieced.normalised_mutual_information == whole.normalised_mutual_information);
    esf_contingency_free(table);
}

static void index_matches_a_count_of_every_pair(void) {
    enum {
        N = 60
    };
    for (uint64_t seed = 0; seed < 50; seed++) {
        esf_random random = esf_random_stream(seed, "labels", 0);
        int32_t first[N];
        int32_t second[N];
        for (size_t i = 0; i < N; i++) {
            first[i] = (int32_t)esf_random_below(&random, 2 + seed % 7);
            second[i] = i % 2 ? first[i] : (int32_t)esf_random_below(&random, 9);
        }
        double in_first = 0, in_second = 0, in_both = 0;
        for (size_t i = 0; i < N; i++) {
            for (size_t j = 0; j < i; j++) {
                in_first += first[i] == first[j];
                in_second += second[i] == second[j];
                in_both += first[i] == first[j] && second[i] == second[j];
            }
        }
        const double chance = in_first * in_second / (N * (N - 1) / 2.0);
        double index;
        REQUIRE_OK(esf_adjusted_rand_index(first, second, N, &index));
        CU_ASSERT_DOUBLE_EQUAL(index, (in_both - chance) / ((in_first + in_second) / 2 - chance),
                               1e-13);
    }
}

static void missing_labels_are_refused(void) {
    const int32_t labels[] = {0};
    double index;
    EXPECT_ERROR(esf_adjusted_rand_index(labels, NULL, 1, &index), ESF_ERROR_ARGUMENT, "NULL");
}

TEST_MAIN(TEST(small_and_degenerate_examples), TEST(thousands_of_classes_in_blocks_of_any_order),
          TEST(index_matches_a_count_of_every_pair), TEST(missing_labels_are_refused))
