/* The shapes of a scene's classes. */
#ifndef ESF_SCENE_GEOMETRY_H
#define ESF_SCENE_GEOMETRY_H

#include "core/esfera/scene.h"

/* The distance between two classes; negative if they overlap. */
double esf_class_gap(const esf_scene_class *first, const esf_scene_class *second);

/* The distance from the origin to the farthest point of a class. */
double esf_class_reach(const esf_scene_class *shape);

#endif
