/* Communities: sets of rows that keep most of their edges among themselves. */
#ifndef ESF_SPHERE_COMMUNITIES_H
#define ESF_SPHERE_COMMUNITIES_H

#include "core/base/random.h"
#include "core/networks/sphere/affinity.h"
#include "core/networks/sphere/buckets.h"

/* The communities of the clearest level that has at least `fewest`, or else of the finest. `phase`,
 * from 0 to 1, shifts the levels tried by up to one step. `found->of_row` is the caller's. */
esf_status esf_communities_find(const esf_affinity *graph, size_t fewest, double phase,
                                esf_random *random, esf_arena *arena, esf_classes *found);

/* Joins communities by average linkage, until `wanted` are left or no edge is. */
esf_status esf_communities_reduce(const esf_affinity *graph, size_t wanted, esf_random *random,
                                  esf_arena *arena, esf_classes *communities);

#endif
