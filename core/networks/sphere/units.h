/* The spheres of the finished network. */
#ifndef ESF_SPHERE_UNITS_H
#define ESF_SPHERE_UNITS_H

#include "core/networks/sphere/cover.h"
#include "core/networks/sphere/spheres.h"
#include "core/networks/sphere/vote.h"

/* Cuts a cover's spheres along the class borders and sizes them. `support` is each row's, from the
 * vote. Leaves the trials and their agreement unset. */
esf_status esf_units_build(const esf_points *rows, const esf_cover *cover,
                           const esf_classes *classes, const float *support,
                           const esf_context *context, esf_arena *arena, esf_spheres *spheres);

#endif
