/* Which borders between communities are only cuts through one class. */
#ifndef ESF_SPHERE_BORDERS_H
#define ESF_SPHERE_BORDERS_H

#include "core/networks/sphere/affinity.h"
#include "core/networks/sphere/buckets.h"

/* Joins the communities on the two sides of each such border, but leaves at least `fewest`. */
esf_status esf_join_open_borders(const esf_points *points, const esf_affinity *graph, size_t fewest,
                                 const esf_context *context, esf_arena *arena,
                                 esf_classes *communities);

#endif
