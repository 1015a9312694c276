/* Where the competitive layer's units begin. Training only finds the nearest local optimum, so the
 * start decides how good the result is. It places more units than were asked for, lets them settle,
 * and joins those that are needed least. */
#ifndef ESF_COMPETE_START_H
#define ESF_COMPETE_START_H

#include "core/prototype/tally.h"

/* How many units the start may use. The tally and the codes need room for them. */
size_t esf_units_with_spares(size_t units);

esf_status esf_compete_start(esf_tally *tally, size_t units, uint64_t seed, float *codes);

#endif
