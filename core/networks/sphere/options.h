/* The options of automatic mode. */
#ifndef ESF_SPHERE_OPTIONS_H
#define ESF_SPHERE_OPTIONS_H

#include "core/esfera/sphere.h"
#include "core/options/method.h"

extern const esf_option esf_cluster_table[];

#endif
