/* Self-organising maps and the competitive layer. */
#ifndef ESFERA_MAPS_H
#define ESFERA_MAPS_H

#include "model.h"

#endif
