/* Random scenes, and random rows from a scene. */
#ifndef ESF_SCENE_DRAW_H
#define ESF_SCENE_DRAW_H

#include "core/esfera/scene.h"

/* Gives the classes from `first` on random shapes, clear of those before them. Any for which there
 * is no room are left as they were. */
void esf_scene_scatter(esf_scene *scene, size_t first, uint64_t seed);

#endif
