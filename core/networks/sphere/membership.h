/* Each row's membership of each class. */
#ifndef ESF_SPHERE_MEMBERSHIP_H
#define ESF_SPHERE_MEMBERSHIP_H

#include "simd/search/exact.h"

/* With this, memberships are those of fuzzy c-means. */
#define ESF_LEAST_DIMENSION 2

typedef struct esf_class_spheres {
    const esf_exact_kernels *kernels;
    const float *codes;
    const int32_t *unit_class;
    size_t count, columns, classes;
    float dimension;
} esf_class_spheres;

/* Writes an entry for each class of each row. They add up to 1, and the class of the nearest sphere
 * has the largest. A row with no cells gets NaN. */
void esf_memberships(const esf_class_spheres *spheres, const float *rows, size_t count,
                     float *memberships);

#endif
