/* One labelling from the trials' many. */
#ifndef ESF_SPHERE_VOTE_H
#define ESF_SPHERE_VOTE_H

#include "core/base/arena.h"
#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/points.h"

typedef struct esf_ballots {
    const uint32_t *labels; /* trials by n, each below n */
    size_t trials, n;
} esf_ballots;

/* Finds the classes that most trials tell apart, and gives each row to the one that most trials put
 * it with. */
esf_status esf_vote(const esf_ballots *ballots, esf_arena *arena, esf_classes *classes);

/* Gives the rows of each class of one or two, which are outliers, to the nearest larger class. */
esf_status esf_absorb_strays(const esf_points *points, const esf_context *context, esf_arena *arena,
                             esf_classes *classes);

/* For each row, the share of the trials that put it chiefly among rows of its class. */
esf_status esf_vote_support(const esf_ballots *ballots, const esf_classes *classes,
                            esf_arena *arena, float *support);

#endif
