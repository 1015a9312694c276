#include "bench/tune/cases.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
    const char *title;
    esf_dims shape;
} SEARCH_HEADLINES[] = {{"Search of 2 columns, against scalar", {16384, 256, 2}},
                        {"Search of 16 columns, against scalar", {8192, 256, 16}},
                        {"Search of 128 columns, against scalar", {2048, 256, 128}}};

static void name_case(bench_case *added) {
    char what[BENCH_NAME_BYTES / 2];
    const esf_dims shape = added->shape;
    if (added->kind == BENCH_KERNEL)
        snprintf(what, sizeof what, "%s/%s/%zux%zux%zu", added->headline ? "headline" : "kernel",
                 added->check->name, shape.n, shape.k, shape.d);
    else if (added->kind == BENCH_TRAINING)
        snprintf(what, sizeof what, "%s/%s/%s/seed:%" PRIu64,
                 added->headline ? "headline" : "train", added->workload->name,
                 added->size == ESF_SIZE_LARGE ? "large" : "medium", added->seed);
    else
        snprintf(what, sizeof what, "peak/%s",
                 added->kind == BENCH_MEMORY_PEAK ? "memory" : "arithmetic");
    snprintf(added->name, sizeof added->name, "%s/%s/threads:%zu", what,
             esf_isa_name(added->context.isa), added->context.threads);
}

/* Outside the suite's list. NULL once memory has run out. */
static bench_case *copy_case(bench_suite *suite, const bench_case *pattern, esf_isa isa,
                             size_t threads) {
    bench_case *copy = esf_arena_copy(&suite->arena, pattern, 1, sizeof *pattern);
    if (copy) {
        copy->context = (esf_context){.isa = isa, .threads = threads};
        name_case(copy);
    }
    return copy;
}

static bench_case *add_case(bench_suite *suite, const bench_case *pattern, esf_isa isa,
                            size_t threads) {
    bench_case *added = copy_case(suite, pattern, isa, threads);
    if (added) {
        *(suite->last ? &suite->last->next : &suite->first) = added;
        suite->last = added;
    }
    return added;
}

static bool is_in_use(const bench_suite *suite, esf_isa isa) {
    return isa <= suite->fastest.isa && esf_isa_supported(isa);
}

/* The scalar case comes first and the fastest last. */
static void add_each_isa(bench_suite *suite, bench_case pattern) {
    pattern.reference = add_case(suite, &pattern, ESF_ISA_SCALAR, 1);
    for (esf_isa isa = ESF_ISA_SCALAR + 1; isa < ESF_ISA_COUNT; isa++)
        if (is_in_use(suite, isa))
            add_case(suite, &pattern, isa, 1);
}

/* 2, 4, 8... and all threads, against the latest case. */
static void add_more_threads(bench_suite *suite, bench_case pattern) {
    pattern.reference = suite->last;
    for (size_t threads = 1; threads < suite->fastest.threads;) {
        threads = esf_min(2 * threads, suite->fastest.threads);
        add_case(suite, &pattern, suite->fastest.isa, threads);
    }
}

static void add_peaks(bench_suite *suite) {
    for (esf_isa isa = ESF_ISA_SCALAR + 1; isa < ESF_ISA_COUNT; isa++)
        if (is_in_use(suite, isa))
            suite->arithmetic_peak =
                add_case(suite, &(bench_case){.kind = BENCH_ARITHMETIC_PEAK}, isa, 1);
    if (suite->arithmetic_peak)
        suite->memory_peak =
            add_case(suite, &(bench_case){.kind = BENCH_MEMORY_PEAK}, suite->fastest.isa, 1);
}

static bench_case training(const esf_workload *workload, esf_size size, uint64_t seed) {
    return (bench_case){.kind = BENCH_TRAINING,
                        .workload = workload,
                        .shape = workload->shapes[size],
                        .size = size,
                        .seed = seed};
}

static void add_headlines(bench_suite *suite) {
    const esf_kernel_check *search = esf_kernel_check_named("search.nearest");
    for (size_t i = 0; search && i < ESF_COUNT_OF(SEARCH_HEADLINES); i++) {
        bench_case pattern = {.kind = BENCH_KERNEL,
                              .check = search,
                              .shape = SEARCH_HEADLINES[i].shape,
                              .headline = SEARCH_HEADLINES[i].title};
        pattern.reference = copy_case(suite, &pattern, ESF_ISA_SCALAR, 1);
        add_case(suite, &pattern, suite->fastest.isa, 1);
    }
    const esf_workload *trials = esf_workload_named("sphere.plane");
    if (trials && suite->fastest.threads > 1) {
        bench_case pattern = training(trials, ESF_SIZE_LARGE, 1);
        pattern.headline = "Eight trials on two threads, against one";
        pattern.reference = copy_case(suite, &pattern, suite->fastest.isa, 1);
        add_case(suite, &pattern, suite->fastest.isa, 2);
    }
}

static bool is_largest_shape(const esf_kernel_check *check, esf_dims shape) {
    for (const esf_dims *other = check->timed; other < check->timed + ESF_MAX_TIMED_SHAPES; other++)
        if (other->n * other->k * other->d > shape.n * shape.k * shape.d)
            return false;
    return true;
}

static void add_kernel(bench_suite *suite, const esf_kernel_check *check) {
    for (size_t i = 0; i < ESF_MAX_TIMED_SHAPES && check->timed[i].n; i++) {
        const bench_case pattern = {.kind = BENCH_KERNEL, .check = check, .shape = check->timed[i]};
        add_each_isa(suite, pattern);
        if (check->threaded && is_largest_shape(check, pattern.shape))
            add_more_threads(suite, pattern);
    }
}

static void add_workload(bench_suite *suite, const esf_workload *workload) {
    for (uint64_t seed = 1; seed <= BENCH_SEEDS; seed++)
        add_each_isa(suite, training(workload, ESF_SIZE_MEDIUM, seed));
    const bench_case large = training(workload, ESF_SIZE_LARGE, 1);
    add_case(suite, &large, suite->fastest.isa, 1);
    add_more_threads(suite, large);
}

esf_status bench_suite_create(bench_suite *suite) {
    *suite = (bench_suite){0};
    ESF_TRY(esf_context_resolve(NULL, &suite->fastest));
    add_peaks(suite);
    add_headlines(suite);
    for (size_t i = 0; esf_kernel_check_at(i); i++)
        add_kernel(suite, esf_kernel_check_at(i));
    for (size_t i = 0; esf_workload_at(i); i++)
        add_workload(suite, esf_workload_at(i));
    return esf_arena_status(&suite->arena);
}
