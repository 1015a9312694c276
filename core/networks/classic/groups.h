/* The OR layer, which joins spheres into classes. Two spheres are as far apart as the smallest D
 * that joins them, so every grouping is a cut of one spanning tree. */
#ifndef ESF_CLASSIC_GROUPS_H
#define ESF_CLASSIC_GROUPS_H

#include "core/networks/classic/layer.h"
#include "core/numeric/spanning_tree.h"

typedef struct esf_groups {
    size_t classes;
    size_t classes_found; /* by D alone */
    int32_t *class_of_neuron;
    esf_spanning_tree tree;
    bool *heads_class; /* the root, or cut from its parent */
} esf_groups;

esf_groups esf_groups_allocate(size_t max_neurons, esf_arena *arena);

/* Makes `wanted` classes, or as many as there are neurons if those are fewer. With 0 it makes those
 * that the layer's D gives, up to its max_classes. They are numbered by their oldest neuron. */
void esf_groups_update(esf_groups *groups, const esf_classic_layer *layer, size_t wanted);

#endif
