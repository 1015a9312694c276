/* Minimum radii. Each row of a sample stands for the region nearest to it, whose minimum radius is
 * the distance from that row within which a given share of the sample lies. */
#ifndef ESF_CLASSIC_REGIONS_H
#define ESF_CLASSIC_REGIONS_H

#include "core/base/random.h"
#include "core/classic/ball.h"
#include "core/esfera/classic.h"

typedef struct esf_regions {
    const esf_ball *ball;
    size_t count;
    size_t rank;   /* of the neighbour that fixes a radius */
    float *places; /* in the ball's units */
    float *radius;
    float *distance2; /* scratch, one for each region */
} esf_regions;

esf_status esf_regions_sample(const esf_ball *ball, const esf_classic_parameters *parameters,
                              esf_random *random, esf_arena *arena, esf_regions *regions);

float esf_minimum_radius(const esf_regions *regions, const float *place);

#endif
