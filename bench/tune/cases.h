/* What there is to benchmark: the registry's kernels and workloads, and the machine's peaks. */
#ifndef ESF_BENCH_CASES_H
#define ESF_BENCH_CASES_H

#include "validate/registry.h"
#include "validate/run_workload.h"

typedef enum bench_kind {
    BENCH_ARITHMETIC_PEAK,
    BENCH_MEMORY_PEAK,
    BENCH_KERNEL,
    BENCH_TRAINING
} bench_kind;

enum {
    BENCH_NAME_BYTES = 160,
    BENCH_SEEDS = 5 /* trials of each training */
};

typedef struct bench_case {
    char name[BENCH_NAME_BYTES];
    bench_kind kind;
    const esf_kernel_check *check;
    const esf_workload *workload;
    esf_dims shape;
    esf_size size;
    uint64_t seed;
    esf_context context;
    /* The same work on the scalar reference, or on one thread if this has more. May be NULL. */
    struct bench_case *reference;
    const char *headline; /* if set, what it shows; it is then timed by turns with its reference */
    double seconds;       /* of the fastest call so far; 0 until it has run */
    double flops, bytes;  /* of one call; 0 if unknown */
    double paired_speed_up;    /* of a headline; 0 until it has run */
    esf_assessment assessment; /* of a training; its quality_name is NULL until then */
    struct bench_case *next;
} bench_case;

typedef struct bench_suite {
    esf_arena arena;
    esf_context fastest; /* the widest instruction set, and all threads */
    bench_case *first, *last;
    bench_case *arithmetic_peak, *memory_peak; /* of one thread, on the widest set */
} bench_suite;

/* Free suite->arena, even after a failure. */
esf_status bench_suite_create(bench_suite *suite);

#endif
