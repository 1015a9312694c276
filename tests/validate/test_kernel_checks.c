/* The framework must catch each kind of faulty kernel, and find its smallest case. */
#include "tests/support/harness.h"
#include "validate/registry.h"
#include "validate/run_kernel.h"

#include <math.h>
#include <string.h>

enum fault {
    NONE,
    WRONG_LANE,
    WRONG_AT_ONE_WIDTH,
    NEGATIVE_ZERO,
    OTHER_NAN,
    FLUSHES_DENORMALS,
    SKIPS_LAST,
    READS_AFTER,
    READS_BEFORE,
    WRITES_AFTER,
    NEEDS_ALIGNMENT,
    VARIES_WITH_THREADS,
    BREAKS_PROMISE,
    COMPARES_NOTHING
};

static float copy_of(const float *cells, size_t i, const esf_case *c, enum fault fault) {
    const volatile float *unchecked = cells;
    switch (fault) {
    case WRONG_LANE:
        return i % c->d == 5 ? nextafterf(cells[i], INFINITY) : cells[i];
    case WRONG_AT_ONE_WIDTH:
        return c->d % 16 == 1 && c->d > 1 ? 7 : cells[i];
    case NEGATIVE_ZERO:
        return cells[i] + 0;
    case OTHER_NAN:
        return isnan(cells[i]) ? -NAN : cells[i];
    case FLUSHES_DENORMALS:
        return fpclassify(cells[i]) == FP_SUBNORMAL ? 0 : cells[i];
    case READS_AFTER:
        (void)unchecked[i + 1];
        return cells[i];
    case READS_BEFORE:
        (void)(unchecked - 1)[i];
        return cells[i];
    case NEEDS_ALIGNMENT:
        return (uintptr_t)cells % 16 ? 7 : cells[i];
    case VARIES_WITH_THREADS:
        return c->context.threads > 1 ? 7 : cells[i];
    default:
        return cells[i];
    }
}

static void check_copy(esf_case *c) {
    const enum fault fault = c->context.isa == ESF_ISA_SCALAR ? NONE : (enum fault)c->variant;
    const size_t count = c->n * c->d;
    const float *cells = esf_case_rows(c, c->n, c->d);
    float *copy = ESF_CASE_OUTPUT(c, float, count);
    while (esf_case_running(c))
        for (size_t i = 0; i < count - (fault == SKIPS_LAST); i++)
            copy[i] = copy_of(cells, i, c, fault);
    if (fault == WRITES_AFTER)
        copy[count] = 1;
    if (fault == BREAKS_PROMISE)
        ESF_CASE_EXPECT(c, c->k < 3);
    if (c->variant != COMPARES_NOTHING)
        ESF_CASE_COMPARE(c, copy, count);
}

static const esf_kernel_plan plan = {1U << ESF_ISA_SSE2, 3, 1, 1};
static esf_kernel_check copy_check = {
    .name = "copy", .run = check_copy, .largest = {40, 40, 40}, .threaded = true};

static esf_isa_result validate(enum fault fault) {
    copy_check.variant = (int)fault;
    esf_kernel_result result;
    esf_kernel_validate(&copy_check, &plan, &result);
    return result.on[ESF_ISA_SSE2];
}

static void expect_caught(enum fault fault, esf_dims smallest, const char *text) {
    const esf_isa_result found = validate(fault);
    REQUIRE(found.failed);
    CU_ASSERT(strstr(found.message, text) != NULL);
    CU_ASSERT(memcmp(&found.failure.shape, &smallest, sizeof smallest) == 0);
    esf_kernel_result repeated;
    esf_kernel_repeat(&found.failure, &plan, &repeated);
    CU_ASSERT_STRING_EQUAL(repeated.on[ESF_ISA_SSE2].message, found.message);
}

static void a_right_kernel_passes(void) {
    const esf_isa_result right = validate(NONE);
    CU_ASSERT(!right.failed && right.cases == 260 && right.comparisons > right.cases);
    const esf_isa_result other_nan = validate(OTHER_NAN);
    CU_ASSERT(!other_nan.failed && other_nan.digest == right.digest);
}

static void wrong_values_are_caught_and_shrunk(void) {
    const esf_dims one = {1, 1, 1};
    expect_caught(WRONG_LANE, (esf_dims){1, 1, 6}, "copy[5] is");
    expect_caught(WRONG_AT_ONE_WIDTH, (esf_dims){1, 1, 17}, "copy[0] is 7 (0x40e00000)");
    expect_caught(FLUSHES_DENORMALS, one, "copy[0] is 0");
    expect_caught(SKIPS_LAST, one, "0xa5a5a5a5");
    expect_caught(NEEDS_ALIGNMENT, one, "copy[0] is 7");
    expect_caught(VARIES_WITH_THREADS, one, "on 3 threads");
    expect_caught(BREAKS_PROMISE, (esf_dims){1, 3, 1}, "expected c->k < 3");
    CU_ASSERT(strstr(validate(NEGATIVE_ZERO).message, "reference has -0") != NULL);
}

static void stray_reads_and_writes_are_caught(void) {
    const esf_dims one = {1, 1, 1};
    copy_check.threaded = false;
    expect_caught(READS_AFTER, one, "outside");
    expect_caught(READS_BEFORE, one, "outside");
    expect_caught(WRITES_AFTER, one, "outside");
}

static void comparing_nothing_fails(void) {
    CU_ASSERT(strstr(validate(COMPARES_NOTHING).message, "compared nothing") != NULL);
}

static void a_case_survives_being_written_down(void) {
    const esf_case_id id = esf_case_id_draw(esf_kernel_check_named("exact.rank"), 9, 4);
    char text[ESF_CASE_ID_BYTES];
    esf_case_id_format(&id, text);
    esf_case_id read;
    REQUIRE_OK(esf_case_id_parse(text, &read));
    CU_ASSERT(read.check == id.check && read.values == id.values && read.seed == id.seed);
    CU_ASSERT(memcmp(&read.shape, &id.shape, sizeof id.shape) == 0);
    EXPECT_ERROR(esf_case_id_parse("exact.rank:1x1", &read), ESF_ERROR_ARGUMENT, "not a case");
    EXPECT_ERROR(esf_case_id_parse("no:1x1x1:ties:1", &read), ESF_ERROR_ARGUMENT, "'no'");
    EXPECT_ERROR(esf_case_id_parse("exact.rank:0x1x1:ties:1", &read), ESF_ERROR_ARGUMENT, "from 1");
    EXPECT_ERROR(esf_case_id_parse("exact.rank:1x1x1:odd:1", &read), ESF_ERROR_ARGUMENT, "'odd'");
}

static bool three_times(void *user) {
    return ++*(int *)user <= 3;
}

static void a_timer_drives_the_loop(void) {
    int asked = 0;
    esf_kernel_timer timer = {.keep_running = three_times, .user = &asked};
    REQUIRE_OK(
        esf_kernel_time(esf_kernel_check_named("exact.scores"), (esf_dims){2, 3, 5}, NULL, &timer));
    CU_ASSERT(asked == 4 && timer.flops == 3 * 2 * 3 * 5 && timer.bytes == 4 * (10 + 15 + 6));
}

TEST_MAIN(TEST(a_right_kernel_passes), TEST(wrong_values_are_caught_and_shrunk),
          TEST(stray_reads_and_writes_are_caught), TEST(comparing_nothing_fails),
          TEST(a_case_survives_being_written_down), TEST(a_timer_drives_the_loop))
