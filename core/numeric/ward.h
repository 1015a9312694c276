/* Grouping units by Ward's rule: always join the two groups whose union adds least to the squared
 * error. Memory grows with the units, never with their square. */
#ifndef ESF_NUMERIC_WARD_H
#define ESF_NUMERIC_WARD_H

#include "core/prototype/tally.h"

/* Puts each of the tally's units, weighted by its rows, in one of `wanted` groups, numbered from 0
 * by falling size. A unit without rows joins the group of the nearest unit that has some, so there
 * are fewer groups if fewer units have rows. */
esf_status esf_group_units(const esf_tally *tally, const float *codes, size_t wanted,
                           int32_t *group_of_unit, size_t *groups);

#endif
