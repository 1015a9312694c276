/* Where the competitive layer's codes begin. Lloyd's epochs only find the nearest local optimum, so
 * the start decides how good the result is, and at low efforts it is the result.
 *
 * The layer grows past the size asked for, and the units that are needed least are joined again: a
 * breath (Fritzke, "Breathing k-means", 2020). A large layer takes its first breath by regions. */
#ifndef ESF_COMPETE_START_H
#define ESF_COMPETE_START_H

#include "core/networks/compete/effort.h"
#include "core/prototype/tally.h"

esf_status esf_compete_start(esf_tally *tally, size_t units, const esf_effort *effort,
                             uint64_t seed, float *codes);

#endif
