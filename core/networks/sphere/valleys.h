/* Joining linked spheres into groups of any shape, unless a valley parts them. */
#ifndef ESF_SPHERE_VALLEYS_H
#define ESF_SPHERE_VALLEYS_H

#include "core/networks/sphere/graph.h"

/* Names each sphere's group by one of its spheres. */
esf_status esf_join_unless_valley(const esf_graph *graph, esf_arena *arena, uint32_t *group);

#endif
