/* A map's options. */
#ifndef ESF_SOM_OPTIONS_H
#define ESF_SOM_OPTIONS_H

#include "core/esfera/maps.h"
#include "core/options/method.h"

extern const esf_option esf_som_table[];

#endif
