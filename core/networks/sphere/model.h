/* The saved sphere network, which automatic and classic mode both end in. */
#ifndef ESF_SPHERE_MODEL_H
#define ESF_SPHERE_MODEL_H

#include "core/model/model.h"
#include "core/networks/sphere/spheres.h"

/* Numbers the classes by falling size, and sets the tensors that esfera/sphere.h lists, the setting
 * "trials" and the figures "classes", "spheres" and "trial_agreement". The caller adds its own
 * facts and calls esf_model_finish. */
esf_status esf_sphere_model_create(const esf_scaling *scaling, const esf_spheres *spheres,
                                   const esf_context *context, esf_model **model);

/* The part of that which depends on the classes: "unit.class", the tree and their count. */
esf_status esf_sphere_model_set_classes(esf_model *model, const esf_spheres *spheres,
                                        const esf_context *context, esf_arena *arena);

#endif
