/* Running a kernel check: against the reference, or under a timer. Neither is for two threads at
 * once, since faults are caught with a signal handler. */
#ifndef ESF_VALIDATE_RUN_KERNEL_H
#define ESF_VALIDATE_RUN_KERNEL_H

#include "core/base/error.h"
#include "validate/kernel.h"

/* All that it takes to repeat a case. As text: "exact.rank:3x2x17:ties:42". */
typedef struct esf_case_id {
    const esf_kernel_check *check;
    esf_dims shape;
    esf_values values;
    uint64_t seed;
} esf_case_id;

enum {
    ESF_CASE_ID_BYTES = 192
};

void esf_case_id_format(const esf_case_id *id, char text[ESF_CASE_ID_BYTES]);
esf_status esf_case_id_parse(const char *text, esf_case_id *id);

/* Case number `index` of a check. The kinds of values take turns. */
esf_case_id esf_case_id_draw(const esf_kernel_check *check, uint64_t seed, size_t index);

typedef struct esf_kernel_plan {
    unsigned isas;  /* a bit, 1 << isa, for each set to compare with the reference */
    size_t threads; /* a threaded check runs on one thread and on this many */
    uint64_t seed;
    double effort; /* multiplies each check's number of cases; at least one is run */
} esf_kernel_plan;

/* Every vector set that this CPU runs. */
unsigned esf_vector_isas(void);

typedef struct esf_isa_result {
    size_t cases;
    uint64_t comparisons;
    uint64_t digest; /* of all that was compared */
    bool failed;     /* then no more cases were run, and the rest describes the smallest failure */
    esf_case_id failure;
    char message[ESF_MESSAGE_BYTES];
} esf_isa_result;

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

typedef struct esf_kernel_timer {
    bool (*keep_running)(void *user); /* asked before each call; set-up is over by the first */
    void *user;
    double flops, bytes; /* results: the arithmetic of one call, and the size of its buffers */
} esf_kernel_timer;

/* Runs on clustered values in aligned buffers, and compares nothing. */
esf_status esf_kernel_time(const esf_kernel_check *check, esf_dims shape,
                           const esf_context *context, esf_kernel_timer *timer);

#endif
