/* The saved sphere network, which automatic and classic mode both end in. */
#ifndef ESF_SPHERE_MODEL_H
#define ESF_SPHERE_MODEL_H

#include "core/model/model.h"

typedef struct esf_spheres {
    size_t count;
    const float *codes, *radius;
    const int32_t *unit_class; /* small numbers, not all of which need be used */
    const uint32_t *rows;      /* how many training rows each sphere wins */
    const float *confidence;   /* in each sphere's class; NULL for 1 throughout */
    size_t trials;
    const float *agreement; /* from esf_trial_agreement */
} esf_spheres;

/* Numbers the classes by falling size, and sets the tensors that esfera/sphere.h lists, the setting
 * "trials" and the figures "classes", "spheres" and "trial_agreement". The caller adds its own
 * facts and calls esf_model_finish. */
esf_status esf_sphere_model_create(const esf_scaling *scaling, const esf_spheres *spheres,
                                   const esf_context *context, esf_model **model);

#endif
