#include "core/networks/classic/groups.h"

#include "core/base/numbers.h"

#include <math.h>

typedef struct esf_tree_node {
    double joining; /* the D from which it is one with its parent */
    size_t parent;
    bool in_tree;
    bool heads_class; /* the root, or cut from its parent */
} tree_node;

esf_groups esf_groups_allocate(size_t max_neurons, esf_arena *arena) {
    return (esf_groups){.class_of_neuron = ESF_NEW(arena, int32_t, max_neurons, 1),
                        .tree = ESF_NEW(arena, tree_node, max_neurons, 1)};
}

/* Prim's algorithm. */
static void span(tree_node *tree, const esf_classic_layer *layer) {
    for (size_t i = 0; i < layer->count; i++)
        tree[i] = (tree_node){.joining = INFINITY, .heads_class = i == 0};
    for (size_t added = 0; added < layer->count;) {
        tree[added].in_tree = true;
        const float *distance2 = esf_layer_distances(layer, added);
        size_t next = layer->count;
        for (size_t i = 0; i < layer->count; i++) {
            if (tree[i].in_tree)
                continue;
            const double radii = (double)layer->neurons[i].radius + layer->neurons[added].radius;
            const double joining = distance2[i] > 0 ? sqrtf(distance2[i]) / radii : 0;
            if (joining < tree[i].joining) {
                tree[i].joining = joining;
                tree[i].parent = added;
            }
            if (next == layer->count || tree[i].joining < tree[next].joining)
                next = i;
        }
        added = next;
    }
}

static void cut_loosest_link(tree_node *tree, size_t count) {
    size_t loosest = 0;
    for (size_t i = 1; i < count; i++)
        if (!tree[i].heads_class && (loosest == 0 || tree[i].joining > tree[loosest].joining))
            loosest = i;
    tree[loosest].heads_class = true;
}

static void number_classes(const tree_node *tree, size_t count, int32_t *class_of_neuron) {
    for (size_t i = 0; i < count; i++)
        class_of_neuron[i] = ESF_NO_CLASS;
    int32_t classes = 0;
    for (size_t i = 0; i < count; i++) {
        size_t head = i;
        while (!tree[head].heads_class)
            head = tree[head].parent;
        if (class_of_neuron[head] == ESF_NO_CLASS)
            class_of_neuron[head] = classes++;
        class_of_neuron[i] = class_of_neuron[head];
    }
}

void esf_groups_update(esf_groups *groups, const esf_classic_layer *layer, size_t wanted) {
    span(groups->tree, layer);
    groups->classes_found = 1;
    for (size_t i = 1; i < layer->count; i++)
        groups->classes_found += groups->tree[i].joining > layer->parameters.distance;
    groups->classes = wanted ? esf_min(wanted, layer->count)
                             : esf_min(groups->classes_found, layer->parameters.max_classes);
    for (size_t made = 1; made < groups->classes; made++)
        cut_loosest_link(groups->tree, layer->count);
    number_classes(groups->tree, layer->count, groups->class_of_neuron);
}
