/* Verdicts, on made-up timings and figures. */
#include "bench/guard/gate.h"
#include "bench/guard/samples.h"
#include "core/base/random.h"
#include "tests/support/harness.h"

#include <math.h>
#include <string.h>

enum {
    PAIRS = 24,
    COMPARISONS = 1000
};

/* How many comparisons get this verdict. One pair in twenty is hit by a stall, on either side. */
static size_t count_verdicts(double true_ratio, double noise, bench_verdict verdict) {
    esf_random random = esf_random_stream(1, "timings", 0);
    size_t count = 0;
    for (size_t i = 0; i < COMPARISONS; i++) {
        double ratios[PAIRS];
        for (size_t pair = 0; pair < PAIRS; pair++) {
            const size_t stall = esf_random_below(&random, 40);
            ratios[pair] = true_ratio * exp(noise * esf_random_normal(&random));
            ratios[pair] *= stall == 0 ? 3 : stall == 1 ? 1.0 / 3 : 1;
        }
        count += bench_judge("", ratios, PAIRS).verdict == verdict;
    }
    return count;
}

static void a_build_is_the_same_as_itself(void) {
    CU_ASSERT(count_verdicts(1, 0.02, BENCH_SAME) >= 995);
    CU_ASSERT_EQUAL(count_verdicts(1, 0.02, BENCH_SLOWER), 0);
}

static void a_tenth_is_noticed(void) {
    CU_ASSERT(count_verdicts(1.1, 0.02, BENCH_SLOWER) >= 995);
    CU_ASSERT(count_verdicts(0.9, 0.02, BENCH_FASTER) >= 995);
}

static void high_noise_is_inconclusive(void) {
    CU_ASSERT(count_verdicts(1, 0.3, BENCH_INCONCLUSIVE) >= 990);
}

/* Of 20 fair coins, at most 3 fall heads with chance 0.0013, and at most 4 with 0.0059. */
static void the_interval_is_the_sign_tests(void) {
    double ratios[20];
    for (size_t i = 0; i < 20; i++)
        ratios[i] = (double)(20 - i);
    const bench_change change = bench_judge("", ratios, 20);
    CU_ASSERT(change.ratio == 10.5 && change.low == 4 && change.high == 17);
    CU_ASSERT_EQUAL(bench_judge("", ratios + 1, 8).low, 2);
    CU_ASSERT_EQUAL(bench_judge("", ratios + 1, 7).verdict, BENCH_INCONCLUSIVE);
}

static void one_slower_benchmark_decides(void) {
    const bench_change changes[] = {{.verdict = BENCH_FASTER},
                                    {.verdict = BENCH_SAME},
                                    {.verdict = BENCH_INCONCLUSIVE},
                                    {.verdict = BENCH_SLOWER}};
    CU_ASSERT_EQUAL(bench_overall(changes, 0), BENCH_INCONCLUSIVE);
    CU_ASSERT_EQUAL(bench_overall(changes, 2), BENCH_FASTER);
    CU_ASSERT_EQUAL(bench_overall(changes, 3), BENCH_INCONCLUSIVE);
    CU_ASSERT_EQUAL(bench_overall(changes, 4), BENCH_SLOWER);
}

typedef struct {
    const char *toolchain, *kernel;
    int instructions;
    double index, error;
    const char *digest;
} figures;

static json_t *pack(figures from) {
    return json_pack("{ss s{si} s{s{ss sf sb} s{ss sf sb}} s{ss}}", "toolchain", from.toolchain,
                     "instructions", from.kernel, from.instructions, "quality", "sphere", "measure",
                     "index", "value", from.index, "higher_is_better", true, "map", "measure",
                     "error", "value", from.error, "higher_is_better", false, "digests", "sphere",
                     from.digest);
}

/* The gate's first objection starts like this; "" stands for none. */
static bool objects(figures now, const char *start) {
    json_t *baseline = pack((figures){"gcc", "rank", 1000, 0.9, 0.5, "ab"}), *measured = pack(now);
    plot_report *report = plot_report_create("");
    json_t *objections = bench_gate_objections(baseline, measured, report);
    const char *first =
        json_string_value(json_object_get(json_array_get(objections, 0), "message"));
    const bool right = *start ? first && strncmp(first, start, strlen(start)) == 0 : !first;
    plot_report_free(report);
    json_decref(objections);
    json_decref(baseline);
    json_decref(measured);
    return right;
}

static void the_gate_objects_to_each_kind_of_loss(void) {
    CU_ASSERT(objects((figures){"gcc", "rank", 1000, 0.9, 0.5, "ab"}, ""));
    CU_ASSERT(objects((figures){"gcc", "rank", 1019, 0.9, 0.5, "ab"}, ""));
    CU_ASSERT(objects((figures){"gcc", "rank", 700, 0.95, 0.4, "ab"}, ""));
    CU_ASSERT(objects((figures){"gcc", "rank", 1030, 0.9, 0.5, "ab"}, "slower: rank takes +3.0%"));
    CU_ASSERT(objects((figures){"gcc", "rank", 1000, 0.89, 0.5, "ab"}, "worse quality: sphere"));
    CU_ASSERT(objects((figures){"gcc", "rank", 1000, 0.9, 0.51, "ab"}, "worse quality: map"));
    CU_ASSERT(objects((figures){"gcc", "rank", 1000, 0.9, 0.5, "ac"}, "changed results: sphere"));
    CU_ASSERT(objects((figures){"gcc", "sum", 1000, 0.9, 0.5, "ab"}, "no longer measured: rank"));
    CU_ASSERT(objects((figures){"clang", "rank", 1000, 0.9, 0.5, "ab"}, "instructions not"));
}

/* Accepts the figures in turn, and returns how many were taken before a loss was refused. */
static size_t accepted(const double *index, const double *error, size_t count) {
    json_t *baseline = NULL;
    size_t taken = 0;
    for (bool lost = false; !lost && taken < count; taken += !lost) {
        json_t *now = pack((figures){"gcc", "rank", 1000, index[taken], error[taken], "ab"});
        json_t *losses = bench_gate_losses(baseline, now);
        lost = json_array_size(losses) > 0;
        json_decref(losses);
        json_decref(baseline);
        baseline = now;
    }
    json_decref(baseline);
    return taken;
}

static void small_falls_in_quality_cannot_add_up(void) {
    const double level[] = {0.5, 0.5, 0.5, 0.5};
    CU_ASSERT_EQUAL(accepted((double[]){0.8, 0.9, 0.89, 0.9}, level, 4), 4);
    CU_ASSERT_EQUAL(accepted((double[]){0.8, 0.9, 0.885, 0.87}, level, 4), 3);
    CU_ASSERT_EQUAL(accepted(level, (double[]){0.6, 0.5, 0.504, 0.508}, 4), 3);
}

TEST_MAIN(TEST(small_falls_in_quality_cannot_add_up), TEST(a_build_is_the_same_as_itself),
          TEST(a_tenth_is_noticed), TEST(high_noise_is_inconclusive),
          TEST(the_interval_is_the_sign_tests), TEST(one_slower_benchmark_decides),
          TEST(the_gate_objects_to_each_kind_of_loss))
