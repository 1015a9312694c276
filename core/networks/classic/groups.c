#include "core/networks/classic/groups.h"

#include "core/base/numbers.h"

#include <math.h>

esf_groups esf_groups_allocate(size_t max_neurons, esf_arena *arena) {
    return (esf_groups){.class_of_neuron = ESF_NEW(arena, int32_t, max_neurons, 1),
                        .tree = esf_spanning_tree_allocate(max_neurons, arena),
                        .heads_class = ESF_NEW(arena, bool, max_neurons, 1)};
}

/* The D from which two spheres are one. */
static void joining_distances(const void *graph, size_t from, const uint32_t *others, size_t count,
                              double *weights) {
    const esf_classic_layer *layer = graph;
    const float *distance2 = esf_layer_distances(layer, from);
    for (size_t i = 0; i < count; i++) {
        const double radii = (double)layer->neurons[others[i]].radius + layer->neurons[from].radius;
        weights[i] = distance2[others[i]] > 0 ? sqrtf(distance2[others[i]]) / radii : 0;
    }
}

static void cut_loosest_link(const esf_groups *groups, size_t count) {
    size_t loosest = 0;
    for (size_t i = 1; i < count; i++)
        if (!groups->heads_class[i] &&
            (loosest == 0 || groups->tree.weight[i] > groups->tree.weight[loosest]))
            loosest = i;
    groups->heads_class[loosest] = true;
}

static void number_classes(const esf_groups *groups, size_t count) {
    int32_t *class_of_neuron = groups->class_of_neuron;
    for (size_t i = 0; i < count; i++)
        class_of_neuron[i] = ESF_NO_CLASS;
    int32_t classes = 0;
    for (size_t i = 0; i < count; i++) {
        size_t head = i;
        while (!groups->heads_class[head])
            head = groups->tree.parent[head];
        if (class_of_neuron[head] == ESF_NO_CLASS)
            class_of_neuron[head] = classes++;
        class_of_neuron[i] = class_of_neuron[head];
    }
}

void esf_groups_update(esf_groups *groups, const esf_classic_layer *layer, size_t wanted) {
    esf_spanning_tree_build(&groups->tree, layer->count, joining_distances, layer);
    for (size_t i = 0; i < layer->count; i++)
        groups->heads_class[i] = i == 0;
    groups->classes_found = 1;
    for (size_t i = 1; i < layer->count; i++)
        groups->classes_found += groups->tree.weight[i] > layer->parameters.distance;
    groups->classes = wanted ? esf_min(wanted, layer->count)
                             : esf_min(groups->classes_found, layer->parameters.max_classes);
    for (size_t made = 1; made < groups->classes; made++)
        cut_loosest_link(groups, layer->count);
    number_classes(groups, layer->count);
}
