/* More classes than the data shows, for a user who asks for them. */
#ifndef ESF_SPHERE_SPLIT_H
#define ESF_SPHERE_SPLIT_H

#include "core/sphere/vote.h"

/* Halves the class that is most nearly two, until there are `wanted` or none can be halved. */
esf_status esf_split_classes(const esf_points *points, size_t wanted, uint64_t seed,
                             esf_arena *arena, esf_classes *classes);

#endif
