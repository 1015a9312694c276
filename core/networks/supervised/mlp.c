/* The multilayer perceptron's options, and the settings that it chooses for itself. */
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/model/model.h"
#include "core/networks/supervised/backpropagation.h"

#include <math.h>
#include <stdio.h>

enum {
    USUAL_HIDDEN_UNITS = 64,
    NARROWEST_FOR_RATE = 32,
    USUAL_UPDATES = 4000,
    USUAL_BATCHES_AN_EPOCH = 100,
    SMALLEST_BATCH = 4 * ESF_TILE_ROWS,
    LARGEST_BATCH = 3 * ESF_BLOCK_ROWS
};

static const double USUAL_TOLERANCE = 0.1, MOST_TOLERANCE = 0.4;
static const double ADAM_RATE = 0.2, CLASSES_RATE = 10, REGRESSION_RATE = 0.75;

static const char *const optimiser_names[] = {"auto", "plain", "momentum", "adam"};

esf_mlp_options esf_mlp_defaults(void) {
    return (esf_mlp_options){.training = esf_training_defaults(),
                             .hidden = {USUAL_HIDDEN_UNITS},
                             .decay = ESF_DECAY_AUTO,
                             .tolerance = USUAL_TOLERANCE};
}

static esf_status check_options(const esf_mlp_options *options) {
    for (size_t i = 0; i < ESF_MAX_HIDDEN_LAYERS && options->hidden[i]; i++)
        if (options->hidden[i] > ESF_MAX_HIDDEN_UNITS)
            return ESF_FAIL(ESF_ERROR_ARGUMENT,
                            "a layer of %zu units was asked for; the limit is %d",
                            options->hidden[i], ESF_MAX_HIDDEN_UNITS);
    if ((size_t)options->optimiser >= ESF_COUNT_OF(optimiser_names))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "there is no optimiser %d", (int)options->optimiser);
    if (options->decay != ESF_DECAY_AUTO && !(options->decay >= 0 && options->decay <= 1))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the decay must lie in 0 to 1, not %g", options->decay);
    if (!(options->tolerance >= 0 && options->tolerance <= MOST_TOLERANCE))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the tolerance must lie in 0 to %g, not %g",
                        MOST_TOLERANCE, options->tolerance);
    return ESF_OK;
}

static size_t usual_batch(size_t rows) {
    const size_t batch = esf_round_up(rows / USUAL_BATCHES_AN_EPOCH, SMALLEST_BATCH);
    return esf_clamp(batch, SMALLEST_BATCH, LARGEST_BATCH);
}

/* A step moves a unit's sum by more the more inputs it has, and a larger batch points more surely.
 * Squared errors, unlike softmax's, have no bound, so a regression must stay further from
 * overshooting. */
static double usual_rate(const esf_layer_trainer *trainer, const esf_mlp_options *options) {
    size_t widest = NARROWEST_FOR_RATE;
    for (size_t level = 1; level < trainer->layers.count; level++)
        widest = esf_max(widest, trainer->layers.width[level]);
    const double sureness = sqrt((double)esf_min(options->batch, SMALLEST_BATCH) / SMALLEST_BATCH);
    if (options->optimiser == ESF_OPTIMISER_ADAM)
        return ADAM_RATE * sureness / sqrt((double)widest);
    const double plain =
        (trainer->examples.classes ? CLASSES_RATE * sureness : REGRESSION_RATE) / (double)widest;
    return options->optimiser == ESF_OPTIMISER_PLAIN ? plain : plain * sureness / 2;
}

static void settle(esf_layer_trainer *trainer, esf_mlp_options *options) {
    const size_t rows = trainer->examples.training.count;
    esf_layers *layers = &trainer->layers;
    for (; layers->count < ESF_MAX_LAYERS && options->hidden[layers->count - 1]; layers->count++)
        layers->width[layers->count] = options->hidden[layers->count - 1];
    layers->sufficient_probability = (float)(1 - options->tolerance);
    if (options->optimiser == ESF_OPTIMISER_AUTO)
        options->optimiser = options->batch == 1 ? ESF_OPTIMISER_PLAIN : ESF_OPTIMISER_ADAM;
    options->batch = esf_min(options->batch ? options->batch : usual_batch(rows), rows);
    options->batch = esf_min(options->batch, UINT32_MAX);
    if (trainer->training.epochs == 0)
        trainer->training.epochs =
            esf_usual_epochs(rows, esf_max(options->batch, SMALLEST_BATCH), USUAL_UPDATES);
    if (trainer->training.rate == 0)
        trainer->training.rate = usual_rate(trainer, options);
}

static void describe(const esf_trial *trial, esf_model *model) {
    const esf_layers *layers = &trial->trainer->layers;
    const esf_mlp_options *options = trial->trainer->options;
    char hidden[ESF_MAX_HIDDEN_LAYERS * sizeof "65536,"] = "none";
    for (size_t level = 1, length = 0; level < layers->count; level++)
        length += (size_t)snprintf(hidden + length, sizeof hidden - length, "%s%zu",
                                   level > 1 ? "," : "", layers->width[level]);
    esf_model_set_text(model, ESF_SETTING, "hidden", hidden);
    esf_model_set_text(model, ESF_SETTING, "optimiser", optimiser_names[options->optimiser]);
    esf_model_set_number(model, ESF_SETTING, "batch", (double)options->batch);
    if (trial->trainer->examples.classes)
        esf_model_set_number(model, ESF_SETTING, "tolerance", options->tolerance);
    if (options->decay == ESF_DECAY_AUTO)
        esf_model_set_text(model, ESF_SETTING, "decay", "auto");
    else
        esf_model_set_number(model, ESF_SETTING, "decay", options->decay);
}

static esf_status train(const esf_dataset *dataset, const esf_target *target,
                        esf_mlp_options options, const esf_context *context, esf_arena *arena,
                        esf_model **model) {
    esf_layer_trainer trainer = {.network = "mlp",
                                 .training = options.training,
                                 .layers = {.rule = ESF_RULE_BACKPROPAGATION, .count = 1},
                                 .options = &options,
                                 .begin = esf_backpropagation_begin,
                                 .run_epoch = esf_backpropagation_epoch,
                                 .describe = describe};
    ESF_TRY(check_options(&options));
    ESF_TRY(esf_examples_prepare(dataset, target, &trainer.training, arena, &trainer.examples));
    settle(&trainer, &options);
    return esf_train_layers(&trainer, context, arena, model);
}

esf_status esf_mlp(const esf_dataset *dataset, const esf_target *target,
                   const esf_mlp_options *options, const esf_context *context, esf_model **model) {
    *model = NULL;
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    const esf_status status = train(dataset, target, options ? *options : esf_mlp_defaults(),
                                    &call.context, &arena, model);
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}
