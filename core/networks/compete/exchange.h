/* Batches miss rare far rows, which can hold most of the error. So spare units are put on the
 * farthest of all rows, and kept for as long as they oust other units to good effect. */
#ifndef ESF_COMPETE_EXCHANGE_H
#define ESF_COMPETE_EXCHANGE_H

#include "core/networks/compete/effort.h"
#include "core/prototype/tally.h"

/* Leaves a tally of all rows against the resulting codes, with their sums if asked. */
esf_status esf_exchange_units(esf_tally *tally, size_t units, const esf_effort *effort, bool sums,
                              float *codes);

#endif
