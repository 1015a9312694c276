/* The report of a scene. */
#ifndef ESF_PLOTS_CLASSIC_SCENE_H
#define ESF_PLOTS_CLASSIC_SCENE_H

#include "plots/classic/disc.h"

/* Its picture, with the first rows that the seed gives, and a table of its classes. */
esf_status plot_add_scene(plot_report *report, const esf_scene *scene, uint64_t seed);

/* Marks for rows of x and y, each in its class's colour. */
void plot_mark_rows(const float *rows, const int32_t *class_of_row, size_t count, plot_mark *marks);

#endif
