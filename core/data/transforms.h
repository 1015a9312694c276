/* Which columns the options transform, and how. */
#ifndef ESF_DATA_TRANSFORMS_H
#define ESF_DATA_TRANSFORMS_H

#include "core/data/selection.h"

/* Writes a feature for each of the selection's columns of numbers. */
esf_status esf_plan_transforms(const esf_selection *selection, const esf_dataset_options *options,
                               esf_feature *features);

#endif
