/* One labelling from the trials' many. */
#ifndef ESF_SPHERE_VOTE_H
#define ESF_SPHERE_VOTE_H

#include "core/base/arena.h"
#include "core/networks/sphere/points.h"

/* With more of the rows than this, a class or a branch is the whole table but for specks. */
#define ESF_BULK_SHARE 0.9

enum {
    ESF_FEWEST_IN_CLASS = 3
};

typedef struct esf_ballots {
    const uint32_t *labels; /* trials by n */
    size_t trials, n;
    size_t label_bound;
} esf_ballots;

/* A labelling whose classes are numbered from 0, each with a row. */
typedef struct esf_classes {
    uint32_t *of_row;
    size_t count;
} esf_classes;

/* Finds the classes that most trials tell apart, and gives each row to the one that most trials put
 * it with. */
esf_status esf_vote(const esf_ballots *ballots, esf_arena *arena, esf_classes *classes);

/* Gives the rows of each class of one or two, which are outliers, to the nearest larger class. */
esf_status esf_absorb_strays(const esf_points *points, esf_arena *arena, esf_classes *classes);

/* For each row, the share of the trials that put it chiefly among rows of its class. */
esf_status esf_vote_support(const esf_ballots *ballots, const esf_classes *classes,
                            esf_arena *arena, float *support);

#endif
