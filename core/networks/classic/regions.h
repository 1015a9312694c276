/* Minimum radii. Each row of a sample stands for the region nearest to it, whose minimum radius is
 * the distance from that row within which a given share of the sample lies. */
#ifndef ESF_CLASSIC_REGIONS_H
#define ESF_CLASSIC_REGIONS_H

#include "core/base/random.h"
#include "core/esfera/classic.h"
#include "core/esfera/search.h"
#include "core/networks/classic/ball.h"

typedef struct esf_regions {
    esf_codebook *places; /* in the ball's units */
    float *radius;
} esf_regions;

/* The radii are allocated in `arena`. The caller frees `places`, even after a failure. */
esf_status esf_regions_sample(const esf_ball *ball, const esf_classic_parameters *parameters,
                              const esf_context *context, esf_random *random, esf_arena *arena,
                              esf_regions *regions);

#endif
