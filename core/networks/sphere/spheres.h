/* The spheres of a trained network, before they become a model. */
#ifndef ESF_SPHERE_SPHERES_H
#define ESF_SPHERE_SPHERES_H

#include "core/networks/sphere/points.h"

typedef struct esf_spheres {
    size_t count;
    const float *codes, *radius;
    const int32_t *unit_class; /* small numbers, not all of which need be used */
    const uint32_t *rows;      /* how many training rows each sphere wins */
    const float *confidence;   /* in each sphere's class; NULL for 1 throughout */
    const esf_points *sample;  /* that they were made from; NULL for a model without `outlier` */
    size_t trials;
    const float *agreement; /* from esf_trial_agreement */
} esf_spheres;

#endif
