/* esfera-bench: every case of the suite as a Google Benchmark. */
#include "bench/guard/samples.h"
#include "bench/programs/shim.h"
#include "bench/tune/measure.h"
#include "bench/tune/report.h"
#include "core/base/error.h"
#include "validate/suite/publish.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    EXIT_USAGE = 2,
    DEFAULT_ARGUMENTS = 2
};

static const char REPORT_FLAG[] = "--report=";

static bench_suite suite;
static bool times_only, failed;

static void print_help(void) {
    puts("esfera-bench times each kernel and network on each instruction set.\n"
         "  --report=DIR  also write results.json, charts and report.html there\n"
         "  --times-only  skip the extra runs behind speed-ups and shares of the peaks\n"
         "and Google Benchmark's own flags:");
}

static void set_counter(void *state, const char *name, double value) {
    if (isfinite(value))
        shim_set_counter(state, name, value);
}

static void run_case(void *state, void *argument) {
    bench_case *timed = argument;
    double seconds = 0;
    if (bench_measure(timed, shim_keep_running, state, &seconds) != ESF_OK ||
        (!times_only && bench_complete(&suite, timed) != ESF_OK)) {
        shim_fail(state, esf_last_error());
        failed = true;
        return;
    }
    /* Each repetition shows its own time, not the best of all so far. */
    bench_case latest = *timed;
    latest.seconds = seconds;
    set_counter(state, BENCH_TIME_COUNTER, bench_ns_per_row(&latest));
    set_counter(state, timed->context.threads > 1 ? "over_one_thread" : "over_scalar",
                bench_speed_up(&latest));
    set_counter(state, "arithmetic_percent", bench_arithmetic_share(&suite, &latest));
    set_counter(state, "memory_percent", bench_memory_share(&suite, &latest));
    if (timed->kind == BENCH_ARITHMETIC_PEAK || timed->kind == BENCH_MEMORY_PEAK) {
        set_counter(state, "gigaflops", bench_flops_per_second(&latest) / 1e9);
        set_counter(state, "gigabytes_per_second", bench_bytes_per_second(&latest) / 1e9);
    }
    if (timed->assessment.quality_name)
        set_counter(state, timed->assessment.quality_name, timed->assessment.quality);
}

/* Hands the arguments to Google Benchmark, between our default and our results file. */
static esf_status initialize(int argc, char **argv, char *out_flag) {
    char **arguments = ESF_NEW(&suite.arena, char *, (size_t)argc + DEFAULT_ARGUMENTS + 1, 1);
    if (!arguments)
        return ESF_ERROR_MEMORY;
    int count = 0;
    arguments[count++] = argv[0];
    arguments[count++] = "--benchmark_min_time=0.04";
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--times-only") == 0)
            times_only = true;
        else if (out_flag && strncmp(argv[i], "--benchmark_out", strlen("--benchmark_out")) == 0)
            return ESF_FAIL(ESF_ERROR_ARGUMENT, "--report writes its own JSON: drop %s", argv[i]);
        else if (strncmp(argv[i], REPORT_FLAG, strlen(REPORT_FLAG)) != 0)
            arguments[count++] = argv[i];
    }
    if (out_flag)
        arguments[count++] = out_flag;
    shim_initialize(&count, arguments, print_help);
    if (count > 1)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "unknown option %s; see --help", arguments[1]);
    return ESF_OK;
}

static esf_status run_all(int argc, char **argv, char *out_flag) {
    ESF_TRY(initialize(argc, argv, out_flag));
    char machine[BENCH_MACHINE_BYTES];
    bench_describe_machine(machine);
    shim_add_context("machine", machine);
    shim_add_context("toolchain", BENCH_TOOLCHAIN);
    for (bench_case *timed = suite.first; timed; timed = timed->next)
        shim_register(timed->name, run_case, timed);
    if (shim_run() == 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "no benchmark matches; see --benchmark_list_tests");
    return failed ? ESF_FAIL(ESF_ERROR_INPUT, "a benchmark failed") : ESF_OK;
}

/* The folder's earlier results stay until the new ones are whole, and are charted against them. */
static esf_status run_and_report(int argc, char **argv, const char *folder, plot_report *report) {
    const char *results = plot_format(report, "%s/results.json", folder);
    const char *partial = plot_format(report, "%s.partial", results);
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return ESF_FAIL(ESF_ERROR_IO, "cannot make the folder %s: %s", folder, strerror(errno));
    const esf_status status =
        run_all(argc, argv, (char *)plot_format(report, "--benchmark_out=%s", partial));
    if (status != ESF_OK) {
        remove(partial);
        return status;
    }
    bench_add_charts(report, &suite);
    bench_add_previous_run(report, results, partial);
    bench_add_tables(report, &suite);
    if (rename(partial, results) != 0)
        return ESF_FAIL(ESF_ERROR_IO, "cannot write %s: %s", results, strerror(errno));
    return esf_publish_report(report, folder);
}

int main(int argc, char **argv) {
    const char *folder = NULL;
    for (int i = 1; i < argc; i++)
        if (strncmp(argv[i], REPORT_FLAG, strlen(REPORT_FLAG)) == 0)
            folder = argv[i] + strlen(REPORT_FLAG);
    plot_report *report = plot_report_create("Benchmarks");
    esf_status status = bench_suite_create(&suite);
    if (status == ESF_OK)
        status = folder ? run_and_report(argc, argv, folder, report) : run_all(argc, argv, NULL);
    plot_report_free(report);
    esf_arena_free(&suite.arena);
    if (status != ESF_OK)
        fprintf(stderr, "esfera-bench: %s\n", esf_last_error());
    return status == ESF_OK               ? EXIT_SUCCESS
           : status == ESF_ERROR_ARGUMENT ? EXIT_USAGE
                                          : EXIT_FAILURE;
}
