/* Parting the rounded classes that touch within a group. */
#ifndef ESF_SPHERE_DIPS_H
#define ESF_SPHERE_DIPS_H

#include "core/networks/sphere/graph.h"

/* Labels the graph's points with numbers below the count of its spheres. */
esf_status esf_part_at_dips(const esf_graph *graph, const uint32_t *group, esf_random *random,
                            esf_arena *arena, uint32_t *labels);

#endif
