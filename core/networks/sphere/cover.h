/* The competitive layer: spheres grown until they cover the rows. */
#ifndef ESF_SPHERE_COVER_H
#define ESF_SPHERE_COVER_H

#include "core/base/arena.h"
#include "core/base/random.h"
#include "core/networks/sphere/points.h"

typedef struct esf_cover {
    size_t count; /* every sphere wins a row */
    float *centres;
    uint32_t *winner; /* of each row */
} esf_cover;

/* Grows at most `wanted` spheres, fewer where rows coincide. */
esf_status esf_cover_grow(const esf_points *points, size_t wanted, esf_random *random,
                          const esf_context *context, esf_arena *arena, esf_cover *cover);

/* The mean of each label's rows. Every label below `count` has a row. */
esf_status esf_label_means(const esf_points *points, const uint32_t *labels, size_t count,
                           float *means);

#endif
