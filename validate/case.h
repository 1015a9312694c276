/* What stands behind an esf_case: its buffers, the reference's results, and a net for faults. */
#ifndef ESF_VALIDATE_CASE_H
#define ESF_VALIDATE_CASE_H

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "validate/case_id.h"
#include "validate/guarded.h"

#include <setjmp.h>

enum {
    ESF_MAX_CASE_ARRAYS = 48
};

typedef struct esf_kept_array {
    const void *items;
    size_t rows, row_bytes;
} esf_kept_array;

typedef struct esf_kernel_timer {
    bool (*keep_running)(void *user); /* asked before each call; set-up is over by the first */
    void *user;
    double flops, bytes; /* results: the arithmetic of one call, and the size of its buffers */
} esf_kernel_timer;

typedef struct esf_isa_result {
    size_t cases;
    uint64_t comparisons;
    uint64_t digest; /* of all that was compared */
    bool failed;     /* then no more cases were run, and the rest describes the smallest failure */
    esf_case_id failure;
    char message[ESF_MESSAGE_BYTES];
} esf_isa_result;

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
