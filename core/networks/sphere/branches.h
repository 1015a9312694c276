/* Lumpy classes, which the trials cut up in no one way. */
#ifndef ESF_SPHERE_BRANCHES_H
#define ESF_SPHERE_BRANCHES_H

#include "core/networks/sphere/tree.h"
#include "core/networks/sphere/vote.h"

/* Makes one class of each branch of the tree that stands well apart from the rest, and within
 * which the trials disagree. */
esf_status esf_join_unsettled_branches(const esf_class_tree *tree, const esf_ballots *ballots,
                                       esf_arena *arena, esf_classes *classes);

#endif
