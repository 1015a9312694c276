/* Halving classes in which the trials found no valley. */
#ifndef ESF_SPHERE_SPLIT_H
#define ESF_SPHERE_SPLIT_H

#include "core/networks/sphere/vote.h"

/* Halves the class that is most nearly two, until there are `wanted` or none can be halved. */
esf_status esf_split_classes(const esf_points *points, size_t wanted, uint64_t seed,
                             const esf_context *context, esf_arena *arena, esf_classes *classes);

/* Halves a class that holds the bulk of the table, if two humps explain its rows much better than
 * one. A sparse kind of row beside a crowded one leaves no valley, but only a shoulder. `rows` has
 * the table's own columns. */
esf_status esf_split_at_shoulders(const esf_points *points, const esf_points *rows, uint64_t seed,
                                  esf_arena *arena, esf_classes *classes);

#endif
