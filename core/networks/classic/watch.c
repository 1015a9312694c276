/* The public handle on one trial. */
#include "core/base/call.h"
#include "core/networks/classic/options.h"
#include "core/networks/classic/trial.h"

struct esf_classic {
    esf_arena arena;
    esf_context context;
    esf_ball ball;
    esf_classic_trial trial;
    esf_classic_state state;
    /* What the state points to. */
    esf_neuron *neurons;
    float *centres, *row;
};

static void publish_state(esf_classic *network) {
    const esf_ball *ball = &network->ball;
    const esf_classic_layer *layer = &network->trial.layer;
    esf_groups *groups = &network->trial.groups;
    esf_groups_update(groups, layer, 0);
    esf_ball_restore(ball, layer->centres, layer->count, network->centres);
    if (network->trial.row)
        esf_ball_restore(ball, network->trial.row, 1, network->row);
    for (size_t i = 0; i < layer->count; i++) {
        const esf_layer_neuron *neuron = &layer->neurons[i];
        network->neurons[i] =
            (esf_neuron){.number = neuron->number,
                         .wins = neuron->wins,
                         .centre = network->centres + i * ball->columns,
                         .radius = (float)(neuron->radius * ball->radius),
                         .minimum_radius = (float)(neuron->minimum_radius * ball->radius),
                         .class_index = groups->class_of_neuron[i]};
    }
    network->state = (esf_classic_state){.iteration = layer->iteration,
                                         .births = layer->births,
                                         .prunings = layer->prunings,
                                         .neuron_count = layer->count,
                                         .neurons = network->neurons,
                                         .classes = groups->classes,
                                         .classes_found = groups->classes_found,
                                         .row = network->trial.row ? network->row : NULL,
                                         .winner = layer->latest.winner,
                                         .born = layer->latest.born,
                                         .step = layer->latest.step,
                                         .reduction = layer->latest.reduction};
}

static esf_status start(const esf_dataset *dataset, const esf_classic_parameters *parameters,
                        uint64_t seed, const esf_context *context, esf_classic *network) {
    esf_arena *arena = &network->arena;
    ESF_TRY(esf_fields_check(esf_parameter_table, parameters));
    ESF_TRY(esf_ball_fit(dataset, context, arena, &network->ball));
    ESF_TRY(esf_trial_start(&network->ball, parameters, seed, 0, context, &network->trial));
    network->neurons = ESF_NEW(arena, esf_neuron, parameters->max_neurons, 1);
    network->centres = ESF_NEW(arena, float, parameters->max_neurons, network->ball.columns);
    network->row = ESF_NEW(arena, float, 1, network->ball.columns);
    ESF_TRY(esf_arena_status(arena));
    publish_state(network);
    return ESF_OK;
}

esf_status esf_classic_start(const esf_dataset *dataset, const esf_classic_parameters *parameters,
                             uint64_t seed, const esf_context *context, esf_classic **network) {
    ESF_REQUIRE(dataset, network);
    const esf_classic_parameters defaults = esf_classic_preset_parameters(ESF_SMALL_CLASSES);
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    esf_classic *made = ESF_NEW(&arena, esf_classic, 1, 1);
    if (!made)
        return esf_call_end(&call, ESF_ERROR_MEMORY);
    made->arena = arena;
    made->context = call.context;
    const esf_status status =
        start(dataset, parameters ? parameters : &defaults, seed, &call.context, made);
    if (status == ESF_OK)
        *network = made;
    else
        esf_classic_free(made);
    return esf_call_end(&call, status);
}

void esf_classic_free(esf_classic *network) {
    if (!network)
        return;
    esf_trial_free(&network->trial);
    esf_arena_free(&network->arena);
}

esf_status esf_classic_advance(esf_classic *network, size_t rows) {
    ESF_REQUIRE(network);
    const esf_float_mode host = esf_float_mode_enter();
    const esf_status status = esf_trial_advance(&network->trial, rows, &network->context);
    publish_state(network);
    esf_float_mode_leave(host);
    return status;
}

esf_status esf_classic_regroup(esf_classic *network, double distance) {
    ESF_REQUIRE(network);
    ESF_TRY(esf_classic_parameter_set(&network->trial.layer.parameters, "distance", distance));
    return esf_classic_advance(network, 0);
}

const esf_classic_state *esf_classic_watch(const esf_classic *network) {
    return network ? &network->state : NULL;
}
