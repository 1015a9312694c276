/* Running a kernel check: against the reference, or under a timer. Neither is for two threads at
 * once, since faults are caught with a signal handler. */
#ifndef ESF_VALIDATE_RUN_KERNEL_H
#define ESF_VALIDATE_RUN_KERNEL_H

#include "validate/case.h"

typedef struct esf_kernel_plan {
    unsigned isas;  /* a bit, 1 << isa, for each set to compare with the reference */
    size_t threads; /* a threaded check runs on one thread and on this many */
    uint64_t seed;
    double effort; /* multiplies each check's number of cases; at least one is run */
} esf_kernel_plan;

/* Every vector set that this CPU runs. */
unsigned esf_vector_isas(void);

/* The reference has an entry too: it can fault, break an expectation or vary with threads. */
typedef struct esf_kernel_result {
    esf_isa_result on[ESF_ISA_COUNT];
} esf_kernel_result;

/* A mismatch is reported in the result, not as a status. */
void esf_kernel_validate(const esf_kernel_check *check, const esf_kernel_plan *plan,
                         esf_kernel_result *result);
/* One case, which is not shrunk. */
void esf_kernel_repeat(const esf_case_id *id, const esf_kernel_plan *plan,
                       esf_kernel_result *result);

/* The digest that esf_kernel_validate would give for this context's set, without running the
 * reference. Fails if a case faults or breaks an expectation. The context must be resolved. */
esf_status esf_kernel_digest(const esf_kernel_check *check, uint64_t seed, double effort,
                             const esf_context *context, uint64_t *digest);

/* Runs on clustered values in aligned buffers, and compares nothing. */
esf_status esf_kernel_time(const esf_kernel_check *check, esf_dims shape,
                           const esf_context *context, esf_kernel_timer *timer);

#endif
