/* Counterpropagation's output layer. */
#ifndef ESF_SUPERVISED_OUTSTAR_H
#define ESF_SUPERVISED_OUTSTAR_H

#include "core/networks/supervised/trials.h"

/* Gives each unit the commonest class or the mean value of the training rows that it wins. Adds
 * that, its figures and its curves to the trial's model, and scores the trial. The training
 * rows must be shuffled. */
esf_status esf_learn_outstar(const esf_examples *examples, const esf_tensor *codes,
                             const esf_context *context, esf_trial_result *result);

#endif
