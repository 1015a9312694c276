/* Whether rows along one axis form one hump or two. */
#ifndef ESF_SPHERE_PROFILE_H
#define ESF_SPHERE_PROFILE_H

#include "core/esfera/base.h"

/* A zeroed profile shows one hump. */
typedef struct esf_profile {
    /* Two Gaussians fitted to the rows, and their log-likelihood beyond one hump's. */
    double over_gaussian, over_plateau;
    double depth; /* of the dip between them: 0 for none, 1 if it reaches the floor */
    double boundary, narrower_spread;
} esf_profile;

/* The first `in_first` values are one side's and the rest the other's; neither is empty. */
esf_profile esf_profile_of(const float *along, size_t in_first, size_t count);

#endif
