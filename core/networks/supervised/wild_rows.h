/* Keeping typos and codes such as 9999 out of the weights. */
#ifndef ESF_SUPERVISED_WILD_ROWS_H
#define ESF_SUPERVISED_WILD_ROWS_H

#include "core/networks/supervised/examples.h"

/* Under automatic scaling, takes the rows with a wild cell or target from the training list, and
 * lists the latter in `wild_targets`. */
esf_status esf_drop_wild_rows(esf_examples *examples, const esf_context *context, esf_arena *arena);

#endif
