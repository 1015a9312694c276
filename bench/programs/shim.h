/* Google Benchmark, for C. */
#ifndef ESF_BENCH_SHIM_H
#define ESF_BENCH_SHIM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Takes Google Benchmark's flags out of the arguments. For --help it calls `help` first. */
void shim_initialize(int *argc, char **argv, void (*help)(void));
void shim_add_context(const char *key, const char *value);
/* `state` is for the calls below. Benchmarks are timed by the wall clock. */
void shim_register(const char *name, void (*run)(void *state, void *argument), void *argument);
/* Returns how many benchmarks the filter matched. */
size_t shim_run(void);

bool shim_keep_running(void *state);
void shim_set_counter(void *state, const char *name, double value);
void shim_fail(void *state, const char *message);

#ifdef __cplusplus
}
#endif

#endif
