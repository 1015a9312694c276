/* Rounded columns and repeated rows. Both leave empty room between piles of equal values, which
 * would pass for valleys. */
#ifndef ESF_SPHERE_TIES_H
#define ESF_SPHERE_TIES_H

#include "core/base/arena.h"
#include "core/base/random.h"
#include "core/networks/sphere/points.h"

/* Equal rows that chance cannot explain are copies, and not new evidence. Keeps one of each, but
 * all of a large pile that lies apart from the other rows. Cells may be missing. */
esf_status esf_drop_repeats(float *rows, size_t *n, size_t d);

/* Spreads each rounded value evenly over its step, in a copy of the points. */
esf_status esf_undo_rounding(esf_points *points, esf_random *random, esf_arena *arena);

#endif
