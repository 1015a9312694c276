/* Choosing the held-out rows. */
#ifndef ESF_SUPERVISED_SPLIT_H
#define ESF_SUPERVISED_SPLIT_H

#include "core/networks/supervised/examples.h"

/* On entry all usable rows are training rows, in the list and in `uses`. Merges copies, moves the
 * held-out rows to their own list, and brings the weights and uses up to date. */
esf_status esf_split_examples(esf_examples *examples, const esf_training_options *training,
                              const esf_context *context, esf_arena *arena);

#endif
