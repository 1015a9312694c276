/* The sphere network in automatic mode: classes of any shape, without a count. */
#ifndef ESFERA_SPHERE_H
#define ESFERA_SPHERE_H

#include "model.h"

typedef struct esf_cluster_options {
    uint64_t seed;
    size_t trials;
    size_t classes; /* 0: as many as the data shows */
} esf_cluster_options;

ESF_API esf_cluster_options esf_cluster_defaults(void);

/* The model's network is "sphere". Its tensors are "codes", "unit.radius" (float32) and
 * "unit.class" (int32, numbered from 0 by falling size), and "trial.agreement" (float32, trials by
 * trials): the adjusted Rand index between each two trials. */
ESF_API esf_status esf_cluster(const esf_dataset *dataset, const esf_cluster_options *options,
                               const esf_context *context, esf_model **model);

#endif
