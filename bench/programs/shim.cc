#include "bench/programs/shim.h"

#include <benchmark/benchmark.h>

static void (*own_help)();

void shim_initialize(int *argc, char **argv, void (*help)()) {
    own_help = help;
    benchmark::Initialize(argc, argv, [] {
        own_help();
        benchmark::PrintDefaultHelp();
    });
}

void shim_add_context(const char *key, const char *value) {
    benchmark::AddCustomContext(key, value);
}

void shim_register(const char *name, void (*run)(void *state, void *argument), void *argument) {
#ifndef __clang_analyzer__ // which cannot see that the library owns what it registers
    benchmark::RegisterBenchmark(name, [=](benchmark::State &state) { run(&state, argument); })
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
#else
    (void)name, (void)run, (void)argument;
#endif
}

size_t shim_run() {
    const size_t matched = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return matched;
}

bool shim_keep_running(void *state) {
    return static_cast<benchmark::State *>(state)->KeepRunning();
}

void shim_set_counter(void *state, const char *name, double value) {
    static_cast<benchmark::State *>(state)->counters[name] = value;
}

void shim_fail(void *state, const char *message) {
    static_cast<benchmark::State *>(state)->SkipWithError(message);
}
