/* One cell of the determinism matrix: the digest of every kernel check and workload, as JSON. */
#include "core/base/float_mode.h"
#include "validate/registry.h"
#include "validate/run_kernel.h"
#include "validate/run_workload.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    SEED = 1,
    EXIT_USAGE = 2,
    EXIT_CANNOT_RUN = 77
};

static const double effort = 0.1;

#if defined(__x86_64__)
static const esf_float_mode flush_denormals = 0x8040; /* MXCSR's FTZ and DAZ */
#else
static const esf_float_mode flush_denormals = 1 << 24; /* FPCR's FZ */
#endif

typedef struct {
    esf_context context;
    size_t entries;
    uint64_t digest;
} cell;

static void print_entry(cell *all, const char *kind, const char *name, uint64_t digest) {
    printf("%s\n  \"%s %s\": \"%016" PRIx64 "\"", all->entries++ ? "," : "", kind, name, digest);
    all->digest = XXH64(&digest, sizeof digest, all->digest);
}

static esf_status digest_all(const char *isa, size_t threads) {
    cell all = {0};
    esf_context wanted = {.threads = threads};
    ESF_TRY(esf_isa_from_name(isa, &wanted.isa));
    ESF_TRY(esf_context_resolve(&wanted, &all.context));
    printf("{\"isa\": \"%s\", \"threads\": %zu, \"entries\": {", esf_isa_name(all.context.isa),
           all.context.threads);
    const esf_kernel_check *check = NULL;
    for (size_t i = 0; (check = esf_kernel_check_at(i)); i++) {
        uint64_t digest = 0;
        ESF_TRY(esf_kernel_digest(check, SEED, effort, &all.context, &digest));
        print_entry(&all, "kernel", check->name, digest);
    }
    const esf_workload *workload = NULL;
    for (size_t i = 0; (workload = esf_workload_at(i)); i++) {
        esf_assessment assessment;
        ESF_TRY(esf_workload_run_own(workload, ESF_SIZE_SMALL, SEED, &all.context, &assessment));
        print_entry(&all, "network", workload->name, assessment.digest);
    }
    printf("},\n \"digest\": \"%016" PRIx64 "\"}\n", all.digest);
    return ESF_OK;
}

int main(int argc, char **argv) {
    const bool odd_mode = argc == 4 && strcmp(argv[3], "odd-mode") == 0;
    if (argc != 3 && !odd_mode) {
        fputs("usage: esfera-digest ISA THREADS [odd-mode]\n"
              "odd-mode acts as a host program that flushes denormals and rounds upward.\n",
              stderr);
        return EXIT_USAGE;
    }
    if (odd_mode) {
        fesetround(FE_UPWARD);
        esf_float_mode_set(esf_float_mode_get() | flush_denormals);
    }
    const esf_status status = digest_all(argv[1], strtoul(argv[2], NULL, 10));
    if (status == ESF_OK)
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", esf_last_error());
    return status == ESF_ERROR_UNSUPPORTED ? EXIT_CANNOT_RUN : EXIT_FAILURE;
}
