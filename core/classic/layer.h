/* The competitive layer: birth, step, reducer and pruning. It works in the ball's units. */
#ifndef ESF_CLASSIC_LAYER_H
#define ESF_CLASSIC_LAYER_H

#include "core/classic/regions.h"

typedef struct esf_layer_neuron {
    uint64_t number, wins;
    uint64_t last_win; /* an iteration; birth counts as a win */
    float radius, minimum_radius;
    esf_schedule step, reducer; /* its own, which advance when it wins */
} esf_layer_neuron;

/* What one row did. */
typedef struct esf_lesson {
    size_t winner; /* SIZE_MAX if the row was blank or the winner has been pruned */
    bool born;
    double step, reduction;
} esf_lesson;

typedef struct esf_layer {
    esf_classic_parameters parameters;
    esf_regions regions;
    size_t columns, count;
    float *centres;
    esf_layer_neuron *neurons; /* oldest first */
    float *distance2;          /* scratch, one for each neuron */
    uint64_t iteration, births, prunings;
    esf_lesson latest;
} esf_layer;

/* Samples the regions and sets the first neuron at the origin. The ball must outlive the layer. */
esf_status esf_layer_start(const esf_ball *ball, const esf_classic_parameters *parameters,
                           esf_random *random, esf_arena *arena, esf_layer *layer);

/* One iteration. */
void esf_layer_learn(esf_layer *layer, const float *row);

/* The squared distance of each neuron from this one. Valid until the next call on the layer. */
const float *esf_layer_distances(const esf_layer *layer, size_t neuron);

#endif
