/* One independent attempt at the classes. */
#ifndef ESF_SPHERE_TRIAL_H
#define ESF_SPHERE_TRIAL_H

#include "core/esfera/sphere.h"
#include "core/networks/sphere/affinity.h"

/* How many spheres cover n rows, at a fineness from 0 to 1. */
size_t esf_cover_size(size_t n, double fineness);

/* Labels the points with numbers below their count: by the graph's communities, or if it is NULL by
 * density. The result depends on the seed and on the trial's place among the trials, and on nothing
 * else. Earlier trials are finer, and take longer. */
esf_status esf_trial_run(const esf_points *points, const esf_affinity *graph,
                         const esf_cluster_options *options, size_t trial,
                         const esf_context *context, uint32_t *labels);

#endif
