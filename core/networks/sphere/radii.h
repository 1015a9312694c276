/* Radii that hold nearly all fresh rows like those learnt from, and no far ones. */
#ifndef ESF_SPHERE_RADII_H
#define ESF_SPHERE_RADII_H

#include "core/base/arena.h"

/* Where each of n rows would have arrived as a fresh one. */
typedef struct esf_arrivals {
    size_t n, units, classes;
    const uint32_t *unit;
    const float *distance2;
    const int32_t *unit_class;
} esf_arrivals;

/* Gives each unit a radius above 0, and says which rows lie outside theirs. */
esf_status esf_fit_radii(const esf_arrivals *arrivals, esf_arena *arena, float *radius,
                         bool *outside);

/* Tukey's upper fence on a logarithmic scale: so many spans of the quartiles above the upper one.
 */
double esf_tukey_fence(double lower, double upper, double spans);

#endif
