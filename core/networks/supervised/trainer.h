/* Training the Perceptron, Adaline or the multilayer perceptron, from examples to a model. */
#ifndef ESF_SUPERVISED_TRAINER_H
#define ESF_SUPERVISED_TRAINER_H

#include "core/networks/supervised/epochs.h"

/* Enough epochs for so many updates on a small table, 20 on a large one, and fewer on a huge. */
size_t esf_usual_epochs(size_t rows, size_t batch, size_t updates);

/* Completes the layers, of which the rule, the count and the hidden widths must be set, and trains
 * them. The context must be resolved. */
esf_status esf_train_layers(esf_layer_trainer *trainer, const esf_context *context,
                            esf_arena *arena, esf_model **model);

#endif
