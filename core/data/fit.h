/* Fitting a scaling to a table's chosen columns. */
#ifndef ESF_DATA_FIT_H
#define ESF_DATA_FIT_H

#include "core/data/selection.h"

/* The scaling lies in the arena. Leaves the selection's numbers transformed and tamed. `reason` is
 * set for ESF_SCALE_AUTO only. */
esf_status esf_fit_scaling(esf_selection *selection, const esf_dataset_options *options,
                           const esf_context *context, esf_arena *arena, esf_scaling *scaling,
                           const char **reason);

#endif
