/* How to train again when the errors show that a network has not learned what it could. */
#ifndef ESF_SUPERVISED_RESTART_H
#define ESF_SUPERVISED_RESTART_H

#include "core/networks/supervised/epochs.h"
#include "core/networks/supervised/residuals.h"

/* Changes the trainer for another run, if one is called for. The new input map lies in the arena,
 * which the caller checks. */
bool esf_plan_restart(const esf_residuals *residuals, esf_layer_trainer *trainer, esf_arena *arena);

/* The share of the target's variance that the network could have learned, and did not. */
double esf_unlearned_share(const esf_residuals *residuals);

#endif
