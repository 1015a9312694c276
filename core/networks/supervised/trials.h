/* Training from several starts, and keeping the best. */
#ifndef ESF_SUPERVISED_TRIALS_H
#define ESF_SUPERVISED_TRIALS_H

#include "core/networks/supervised/score.h"

typedef struct esf_trial_result {
    esf_model *model; /* not yet finished; the caller frees it, even after a failure */
    esf_score training, held_out;
} esf_trial_result;

typedef esf_status esf_trial_fn(const void *job, size_t index, const esf_context *context,
                                esf_trial_result *result);

/* Finishes the model that does best on the held-out rows, or on the training rows if there are
 * none. The lower error wins, then the lower loss, then the earlier trial. */
esf_status esf_best_trial(const esf_examples *examples, size_t trials, esf_trial_fn *train,
                          const void *job, const esf_context *context, esf_model **model);

#endif
