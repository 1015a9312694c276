/* What stands behind an esf_case: its buffers, the reference's results, and a net for faults. */
#ifndef ESF_VALIDATE_CASE_H
#define ESF_VALIDATE_CASE_H

#include "core/base/arena.h"
#include "core/base/float_mode.h"
#include "validate/guarded.h"
#include "validate/run_kernel.h"

#include <setjmp.h>

enum {
    ESF_MAX_CASE_ARRAYS = 48
};

typedef struct esf_kept_array {
    const void *items;
    size_t rows, row_bytes;
} esf_kept_array;

/* One call of a check. */
typedef struct esf_case_pass {
    size_t buffers, matrices, results, calls;
    uint64_t comparisons, digest;
    double flops, bytes;
    char message[ESF_MESSAGE_BYTES];
} esf_case_pass;

typedef struct esf_case_runner {
    esf_kernel_timer *timer; /* NULL in validation */
    esf_float_mode host_mode;
    esf_guarded buffers[ESF_MAX_CASE_ARRAYS];

    /* Of the current case. */
    esf_case_id id;
    esf_arena arena;
    esf_kept_array matrices[ESF_MAX_CASE_ARRAYS], expected[ESF_MAX_CASE_ARRAYS];
    bool has_reference;
    size_t expected_results;

    esf_case_pass pass;
    sigjmp_buf escape;
} esf_case_runner;

/* Between these two the floating-point mode is the standard one, and faults are caught. */
void esf_case_runner_open(esf_case_runner *runner, esf_kernel_timer *timer);
void esf_case_runner_close(esf_case_runner *runner);

void esf_case_runner_load(esf_case_runner *runner, const esf_case_id *id);

/* The first pass over a case is the reference for the later ones. On failure, runner->pass.message
 * says why. */
bool esf_case_runner_pass(esf_case_runner *runner, esf_isa isa, size_t threads);

#endif
