/* Error back-propagation, one batch at a time. */
#ifndef ESF_SUPERVISED_BACKPROPAGATION_H
#define ESF_SUPERVISED_BACKPROPAGATION_H

#include "core/networks/supervised/epochs.h"

/* These fit an esf_layer_trainer whose options are an esf_mlp_options with nothing left automatic.
 */
void esf_backpropagation_begin(esf_trial *trial);
esf_status esf_backpropagation_epoch(esf_trial *trial);

#endif
