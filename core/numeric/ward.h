/* Ward's linkage (1963): always join the two groups whose union adds least to the squared error.
 * Memory grows with the points, never with their square. */
#ifndef ESF_NUMERIC_WARD_H
#define ESF_NUMERIC_WARD_H

#include "core/esfera/base.h"

typedef struct esf_weighted_points {
    const float *values; /* n rows of d, all finite */
    const float *weights;
    size_t n, d;
} esf_weighted_points;

/* Puts each point in one of `wanted` groups, numbered from 0 by falling weight. A point of weight 0
 * joins the group of the nearest that has some, so there are fewer groups if fewer points have. */
esf_status esf_ward_groups(const esf_weighted_points *points, size_t wanted,
                           const esf_context *context, int32_t *group_of_point, size_t *groups);

/* The same, but points of different kinds join last. */
esf_status esf_ward_groups_within(const esf_weighted_points *points, const int32_t *kind,
                                  size_t wanted, const esf_context *context,
                                  int32_t *group_of_point, size_t *groups);

#endif
