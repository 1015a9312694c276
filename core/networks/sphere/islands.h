/* Gaps that only single rows can show. */
#ifndef ESF_SPHERE_ISLANDS_H
#define ESF_SPHERE_ISLANDS_H

#include "core/networks/sphere/vote.h"

/* In a small table, spheres hold too few rows for their counts to prove a valley. So each row is
 * taken as a sphere, and a class is parted at any gap far wider than those on either side of it.
 * Large tables are left as they are. */
esf_status esf_part_islands(const esf_points *points, const esf_context *context,
                            esf_classes *classes);

#endif
