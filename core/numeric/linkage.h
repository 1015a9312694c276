/* Agglomerative clustering: join the two groups that are cheapest to join, and repeat.
 *
 * By Ward's linkage (1963), the cost is what the union adds to the weighted squared error, and
 * memory grows only with the points. By average linkage (UPGMA), it is the mean distance between
 * the two groups' points, whatever their weights; that takes a table of all distances. */
#ifndef ESF_NUMERIC_LINKAGE_H
#define ESF_NUMERIC_LINKAGE_H

#include "core/esfera/base.h"

enum {
    ESF_MOST_AVERAGED_POINTS = 10000 /* their table is 400 MB */
};

typedef struct esf_linking {
    const float *values; /* n rows of d, all finite */
    const float *weights;
    size_t n, d;
    bool average;
    const int32_t *parts; /* if set, points of different parts are joined last */
} esf_linking;

/* Puts each point in one of `wanted` groups, numbered from 0 by falling weight. A point of weight 0
 * joins the group of the nearest that has some, so there are fewer groups if fewer points have. */
esf_status esf_link(const esf_linking *points, size_t wanted, const esf_context *context,
                    int32_t *group_of_point, size_t *groups);

#endif
