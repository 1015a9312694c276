/* How far independent trials agree, in either mode. */
#ifndef ESF_SPHERE_AGREEMENT_H
#define ESF_SPHERE_AGREEMENT_H

#include "core/esfera/base.h"

/* The adjusted Rand index between each two of `trials` labellings of n rows, trials by trials. The
 * context must be resolved. */
esf_status esf_trial_agreement(const int32_t *labels, size_t trials, size_t n,
                               const esf_context *context, float *agreement);

#endif
