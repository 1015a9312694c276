/* Scenes: synthetic classes in the unit disc. */
#ifndef ESFERA_SCENE_H
#define ESFERA_SCENE_H

#include "base.h"

#endif
