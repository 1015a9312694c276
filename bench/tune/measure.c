#include "bench/tune/measure.h"

#include "bench/guard/verdict.h"
#include "bench/tune/peak.h"
#include "core/base/numbers.h"
#include "validate/clock.h"
#include "validate/run_kernel.h"

#include <math.h>

enum {
    PEAK_ROUNDS = 100000,
    PEAK_FLOATS = 1 << 27, /* half a gigabyte: beyond any cache */
    HEADLINE_TURNS = 9
};

static const double SHORTEST_BATCH_SECONDS = 100e-6; /* so that reading the clock does not count */
static const double BRIEF_SECONDS = 0.05;

typedef struct {
    bool (*keep_running)(void *user);
    void *user;
    size_t threads;
    size_t batch, calls; /* the clock is read once in `batch` calls */
    double started, fastest;
} stopwatch;

static bool tick(void *argument) {
    stopwatch *watch = argument;
    const bool more = watch->keep_running(watch->user);
    if (more && watch->calls > 0 && watch->calls < watch->batch) {
        watch->calls++;
        return true;
    }
    const double now = esf_clock_seconds(watch->threads), elapsed = now - watch->started;
    if (watch->calls > 0 && more && elapsed < SHORTEST_BATCH_SECONDS)
        watch->batch *= 2;
    else if (watch->calls > 0)
        watch->fastest = fmin(watch->fastest, elapsed / (double)watch->calls);
    watch->started = now;
    watch->calls = 1;
    return more;
}

/* The reference has no peak of its own, but ESF_KERNELS names its table. */
const bench_peak_kernels bench_peak_kernels_scalar = {0};

static esf_status run_peak(bench_case *timed, stopwatch *watch) {
    const bench_peak_kernels *kernels = ESF_KERNELS(bench_peak_kernels, timed->context.isa);
    if (kernels == &bench_peak_kernels_scalar)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "peaks are measured on vector instructions");
    if (timed->kind == BENCH_ARITHMETIC_PEAK) {
        while (tick(watch))
            timed->flops = kernels->compute(PEAK_ROUNDS);
        return ESF_OK;
    }
    esf_arena arena = {0};
    float *values = ESF_NEW(&arena, float, PEAK_FLOATS, 1);
    if (!values)
        return ESF_ERROR_MEMORY;
    for (size_t i = 0; i < PEAK_FLOATS; i++) /* untouched pages would all be one page of zeros */
        values[i] = 1;
    while (tick(watch))
        kernels->read(values, PEAK_FLOATS);
    timed->bytes = (double)PEAK_FLOATS * sizeof *values;
    esf_arena_free(&arena);
    return ESF_OK;
}

static esf_status run_kernel(bench_case *timed, stopwatch *watch) {
    esf_kernel_timer timer = {.keep_running = tick, .user = watch};
    ESF_TRY(esf_kernel_time(timed->check, timed->shape, &timed->context, &timer));
    timed->flops = timer.flops;
    timed->bytes = timer.bytes;
    return ESF_OK;
}

static esf_status run_training(bench_case *timed, stopwatch *watch) {
    esf_generated data;
    esf_model *model = NULL;
    esf_status status =
        esf_workload_generate(timed->workload, timed->size, timed->seed, NULL, &data);
    while (status == ESF_OK && tick(watch)) {
        esf_model_free(model);
        model = NULL;
        status = timed->workload->train(&data.problem, &timed->context, &model);
    }
    /* Any instruction set gives the same figures, so the fastest works them out. */
    if (status == ESF_OK && timed->size == ESF_SIZE_MEDIUM && !timed->assessment.quality_name)
        status = esf_workload_assess(timed->workload, &data.problem, model,
                                     &(esf_context){.threads = 1}, &timed->assessment);
    esf_model_free(model);
    esf_generated_free(&data);
    return status;
}

esf_status bench_measure(bench_case *timed, bool (*keep_running)(void *user), void *user,
                         double *seconds) {
    stopwatch watch = {.keep_running = keep_running,
                       .user = user,
                       .threads = timed->context.threads,
                       .batch = 1,
                       .fastest = INFINITY};
    ESF_TRY(timed->kind == BENCH_KERNEL     ? run_kernel(timed, &watch)
            : timed->kind == BENCH_TRAINING ? run_training(timed, &watch)
                                            : run_peak(timed, &watch));
    *seconds = watch.fastest;
    timed->seconds = timed->seconds > 0 ? fmin(timed->seconds, *seconds) : *seconds;
    return ESF_OK;
}

static bool before_deadline(void *user) {
    double *deadline = user;
    const double now = esf_clock_seconds(1);
    if (*deadline == 0)
        *deadline = now + BRIEF_SECONDS;
    return now < *deadline;
}

static esf_status measure_briefly(bench_case *timed, double *seconds) {
    double deadline = 0;
    return bench_measure(timed, before_deadline, &deadline, seconds);
}

static esf_status take_turns(bench_case *timed) {
    double ratios[HEADLINE_TURNS];
    for (size_t turn = 0; turn < HEADLINE_TURNS; turn++) {
        double own = 0, reference = 0;
        ESF_TRY(measure_briefly(timed->reference, &reference));
        ESF_TRY(measure_briefly(timed, &own));
        ratios[turn] = reference / own;
    }
    timed->paired_speed_up = bench_median(ratios, HEADLINE_TURNS);
    return ESF_OK;
}

esf_status bench_complete(const bench_suite *suite, bench_case *timed) {
    if (timed->headline && timed->paired_speed_up == 0)
        ESF_TRY(take_turns(timed));
    const bool has_shares = timed->kind == BENCH_KERNEL;
    bench_case *const needed[] = {timed->reference, has_shares ? suite->arithmetic_peak : NULL,
                                  has_shares ? suite->memory_peak : NULL};
    double seconds;
    for (size_t i = 0; i < ESF_COUNT_OF(needed); i++)
        if (needed[i] && needed[i]->seconds == 0)
            ESF_TRY(measure_briefly(needed[i], &seconds));
    return ESF_OK;
}

static double ratio(double above, double below) {
    return above > 0 && below > 0 ? above / below : NAN;
}

double bench_ns_per_row(const bench_case *timed) {
    return ratio(1e9 * timed->seconds, (double)timed->shape.n);
}

double bench_speed_up(const bench_case *timed) {
    if (timed->paired_speed_up > 0)
        return timed->paired_speed_up;
    return timed->reference ? ratio(timed->reference->seconds, timed->seconds) : NAN;
}

double bench_flops_per_second(const bench_case *timed) {
    return timed ? ratio(timed->flops, timed->seconds) : NAN;
}

double bench_bytes_per_second(const bench_case *timed) {
    return timed ? ratio(timed->bytes, timed->seconds) : NAN;
}

static bool is_lone_kernel(const bench_case *timed) {
    return timed->kind == BENCH_KERNEL && timed->context.threads == 1;
}

double bench_arithmetic_share(const bench_suite *suite, const bench_case *timed) {
    const double peak =
        is_lone_kernel(timed) ? bench_flops_per_second(suite->arithmetic_peak) : NAN;
    return 100 * bench_flops_per_second(timed) / peak;
}

double bench_memory_share(const bench_suite *suite, const bench_case *timed) {
    const double peak = is_lone_kernel(timed) ? bench_bytes_per_second(suite->memory_peak) : NAN;
    return 100 * bench_bytes_per_second(timed) / peak;
}
