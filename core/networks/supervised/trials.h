/* Training from several starts, and keeping the best. */
#ifndef ESF_SUPERVISED_TRIALS_H
#define ESF_SUPERVISED_TRIALS_H

#include "core/networks/supervised/score.h"

typedef struct esf_attempt {
    esf_model *model; /* not yet finished; the caller frees it, even after a failure */
    esf_score training, held_out;
} esf_attempt;

typedef esf_status esf_attempt_fn(const void *job, size_t index, const esf_context *context,
                                  esf_attempt *result);

/* Finishes the model that does best on the held-out rows, or on the training rows if there are
 * none. Fewer misses win, then the lower loss, then the earlier trial. */
esf_status esf_best_attempt(const esf_examples *examples, size_t trials, esf_attempt_fn *attempt,
                            const void *job, const esf_context *context, esf_model **model);

#endif
