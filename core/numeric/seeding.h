/* k-means++: codes are rows, drawn with a probability that rises with their squared distance from
 * the codes so far. Each of the first codes is the best of a few such rows. */
#ifndef ESF_NUMERIC_SEEDING_H
#define ESF_NUMERIC_SEEDING_H

#include "core/prototype/sample.h"

esf_status esf_seed_codes(const esf_sample *sample, size_t units, uint64_t seed,
                          const esf_context *context, float *codes);

#endif
