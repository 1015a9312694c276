#include "core/networks/classic/layer.h"

#include "core/base/error.h"
#include "core/base/gaps.h"

#include <math.h>
#include <string.h>

enum {
    /* A neuron is idle when it has won nothing while a full layer's would have won this often. */
    IDLE_TURNS = 10
};

static float *centre_of(const esf_classic_layer *layer, size_t neuron) {
    return layer->centres + neuron * layer->columns;
}

/* Its centre is in place already. */
static void add_neuron(esf_classic_layer *layer, float radius, float minimum) {
    layer->neurons[layer->count++] = (esf_layer_neuron){.number = layer->births,
                                                        .last_win = layer->iteration,
                                                        .radius = fmaxf(radius, minimum),
                                                        .minimum_radius = minimum,
                                                        .step = layer->parameters.step,
                                                        .reducer = layer->parameters.reducer};
}

esf_status esf_layer_start(const esf_ball *ball, const esf_classic_parameters *parameters,
                           esf_arena *arena, esf_classic_layer *layer) {
    const size_t most = parameters->max_neurons;
    *layer = (esf_classic_layer){.parameters = *parameters,
                                 .kernels = ball->kernels,
                                 .columns = ball->columns,
                                 .centres = ESF_NEW(arena, float, most, ball->columns),
                                 .neurons = ESF_NEW(arena, esf_layer_neuron, most, 1),
                                 .distance2 = ESF_NEW(arena, float, most, 1),
                                 .latest = {.winner = SIZE_MAX}};
    ESF_TRY(esf_arena_status(arena));
    add_neuron(layer, (float)parameters->first_radius, 0);
    return ESF_OK;
}

const float *esf_layer_distances(const esf_classic_layer *layer, size_t neuron) {
    const esf_pairing pairing = {
        layer->centres, centre_of(layer, neuron), layer->count, 1, layer->columns, false};
    layer->kernels->scores(&pairing, layer->distance2);
    return layer->distance2;
}

/* Returns the rate, at most 1, and lets it decay. */
static double use_rate(esf_schedule *schedule) {
    const double rate = fmin(schedule->fast + schedule->slow, 1);
    schedule->fast *= 1 - 1 / schedule->fast_tau;
    schedule->slow *= 1 - 1 / schedule->slow_tau;
    return rate;
}

/* The newborn takes from the winner its radius, and any cell that the row lacks. */
static esf_lesson give_birth(esf_classic_layer *layer, const float *row, float minimum,
                             size_t winner) {
    const float *parent = centre_of(layer, winner);
    float *centre = centre_of(layer, layer->count);
    for (size_t j = 0; j < layer->columns; j++)
        centre[j] = isnan(row[j]) ? parent[j] : row[j];
    layer->births++;
    add_neuron(layer, layer->neurons[winner].radius, minimum);
    return (esf_lesson){.winner = layer->count - 1, .born = true};
}

static esf_lesson train_winner(esf_classic_layer *layer, const float *row, float minimum,
                               size_t winner) {
    esf_layer_neuron *neuron = &layer->neurons[winner];
    const esf_lesson lesson = {
        .winner = winner, .step = use_rate(&neuron->step), .reduction = use_rate(&neuron->reducer)};
    float *centre = centre_of(layer, winner);
    const float step = (float)lesson.step;
    for (size_t j = 0; j < layer->columns; j++)
        centre[j] += isnan(row[j]) ? 0 : step * (row[j] - centre[j]);
    neuron->minimum_radius += step * (minimum - neuron->minimum_radius);
    neuron->radius =
        fmaxf((float)(neuron->radius * (1 - lesson.reduction)), neuron->minimum_radius);
    neuron->wins++;
    neuron->last_win = layer->iteration;
    return lesson;
}

static void remove_neuron(esf_classic_layer *layer, size_t neuron) {
    const size_t younger = --layer->count - neuron;
    memmove(centre_of(layer, neuron), centre_of(layer, neuron + 1),
            younger * layer->columns * sizeof *layer->centres);
    memmove(&layer->neurons[neuron], &layer->neurons[neuron + 1], younger * sizeof *layer->neurons);
    layer->prunings++;
    if (layer->latest.winner == neuron)
        layer->latest.winner = SIZE_MAX;
    else if (layer->latest.winner != SIZE_MAX && layer->latest.winner > neuron)
        layer->latest.winner--;
}

static bool is_idle(const esf_classic_layer *layer, size_t neuron) {
    return layer->iteration - layer->neurons[neuron].last_win >=
           IDLE_TURNS * layer->parameters.max_neurons;
}

static bool coincides_with_older(const esf_classic_layer *layer, size_t neuron) {
    const float *distance2 = esf_layer_distances(layer, neuron);
    for (size_t older = 0; older < neuron; older++) {
        const float minimum =
            fminf(layer->neurons[neuron].minimum_radius, layer->neurons[older].minimum_radius);
        if (sqrtf(distance2[older]) <= layer->parameters.coincidence * minimum)
            return true;
    }
    return false;
}

static void prune(esf_classic_layer *layer) {
    for (size_t neuron = 0; neuron < layer->count && layer->count > 1;) {
        if (is_idle(layer, neuron) || coincides_with_older(layer, neuron))
            remove_neuron(layer, neuron);
        else
            neuron++;
    }
}

static esf_lesson compete(esf_classic_layer *layer, const float *row, float minimum) {
    if (esf_row_is_blank(row, layer->columns))
        return (esf_lesson){.winner = SIZE_MAX};
    const esf_pairing pairing = {row, layer->centres, 1, layer->count, layer->columns, false};
    uint32_t winner;
    float distance2;
    layer->kernels->rank(&pairing, &(esf_ranking){&winner, &distance2, NULL, NULL});
    const float radius = layer->neurons[winner].radius;
    if (distance2 > radius * radius && layer->count < layer->parameters.max_neurons)
        return give_birth(layer, row, minimum, winner);
    return train_winner(layer, row, minimum, winner);
}

void esf_layer_learn(esf_classic_layer *layer, const float *row, float minimum_radius) {
    layer->iteration++;
    layer->latest = compete(layer, row, minimum_radius);
    if (layer->iteration % layer->parameters.pruning_interval == 0)
        prune(layer);
}
