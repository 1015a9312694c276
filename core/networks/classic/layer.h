/* The competitive layer: birth, step, reducer and pruning. It works in the ball's units. */
#ifndef ESF_CLASSIC_LAYER_H
#define ESF_CLASSIC_LAYER_H

#include "core/esfera/classic.h"
#include "core/networks/classic/ball.h"

typedef struct esf_layer_neuron {
    uint64_t number, wins;
    uint64_t last_win; /* an iteration; birth counts as a win */
    float radius;
    float minimum_radius; /* follows those of the rows that it wins, as the centre follows them */
    esf_schedule step, reducer; /* its own, which advance when it wins */
} esf_layer_neuron;

/* What one row did. */
typedef struct esf_lesson {
    size_t winner; /* SIZE_MAX if the row was blank or the winner has been pruned */
    bool born;
    double step, reduction;
} esf_lesson;

typedef struct esf_classic_layer {
    esf_classic_parameters parameters;
    const esf_exact_kernels *kernels;
    size_t columns, count;
    float *centres;
    esf_layer_neuron *neurons; /* oldest first */
    float *distance2;          /* scratch, one for each neuron */
    uint64_t iteration, births, prunings;
    esf_lesson latest;
} esf_classic_layer;

/* Sets the first neuron at the origin. */
esf_status esf_layer_start(const esf_ball *ball, const esf_classic_parameters *parameters,
                           esf_arena *arena, esf_classic_layer *layer);

/* One iteration, on a row and the minimum radius of its region. */
void esf_layer_learn(esf_classic_layer *layer, const float *row, float minimum_radius);

/* The squared distance of each neuron from this one. Valid until the next call on the layer. */
const float *esf_layer_distances(const esf_classic_layer *layer, size_t neuron);

#endif
