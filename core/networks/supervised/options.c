#include "core/networks/supervised/options.h"

#include "core/esfera/maps.h"
#include "simd/layers/neurons.h"

enum {
    USUAL_PATIENCE = 10
};

_Static_assert(ESF_MAX_HIDDEN_LAYERS == ESF_MAX_OPTION_COUNTS, "`hidden` is a list of counts");

#define TRAINING(member) ESF_FIELD(esf_training_options, member)
#define LINEAR(member) ESF_FIELD(esf_linear_options, member)
#define MLP(member) ESF_FIELD(esf_mlp_options, member)
#define UNITS                                                                                      \
    ESF_FIELD(esf_counterprop_options, units), .least = 1, .most = (double)ESF_MAX_UNITS,          \
                                               .unsaved = true

const esf_option esf_training_table[] = {
    {"task", NULL, "What the target holds; by default text or a few integers are classes",
     ESF_OPTION_CHOICE, ESF_CHOICES("auto", "classify", "regress")},
    {"epochs", "N", "Passes over the rows; by default more for a small table", TRAINING(epochs),
     .least = 1, .most = ESF_MAX_TRAINING_EPOCHS},
    {"holdout", "SHARE",
     "Rows kept for scoring; by default 0.2, at most 5,000, none if under 50 differ",
     TRAINING(holdout), .initial = ESF_HOLDOUT_AUTO, .most = 1, .below_most = true,
     .unsaved = true},
    {"trials", "N", "Train from N starts and keep the best on the held-out rows", TRAINING(trials),
     .initial = 1, .least = 1, .most = ESF_MAX_TRAINING_TRIALS},
    ESF_SEED_OPTION(esf_training_options),
    {0}};

static const esf_option schedule_table[] = {
    {"constant_rate", NULL, "Keep the rate, which otherwise falls evenly toward 0",
     TRAINING(constant_rate), .unsaved = true},
    {"early_stopping", NULL, "Stop once the held-out loss stops falling, and keep the best epoch",
     .kind = ESF_OPTION_FLAG},
    {"patience", "N", "Stop early after N epochs without a gain; `early_stopping` waits for 10",
     TRAINING(patience), .least = 1},
    {0}};

const esf_option esf_linear_table[] = {
    ESF_PART(esf_linear_options, training, esf_training_table),
    {"rate", "R", "Learning rate, from 0.01 to 1; by default 1 for the Perceptron, 0.2 for Adaline",
     LINEAR(training.rate), .least = 0.01, .most = 1},
    ESF_PART(esf_linear_options, training, schedule_table),
    {"threshold", "T", "Fix the units' threshold, which is otherwise learned", LINEAR(threshold),
     .least = -ESF_LARGEST_INPUT, .most = ESF_LARGEST_INPUT, .unsaved = true},
    {0}};

const esf_option esf_mlp_table[] = {
    {"hidden", "N,N...", "Units in each hidden layer; 0 for no such layer", MLP(hidden),
     .initial = 64, .least = 1, .most = ESF_MAX_HIDDEN_UNITS},
    ESF_PART(esf_mlp_options, training, esf_training_table),
    {"batch", "N", "Rows for each update; by default 24 to 288", MLP(batch), .least = 1},
    {"optimiser", NULL, "How to step; auto is plain for `batch=1`, else adam", MLP(optimiser),
     ESF_CHOICES("auto", "plain", "momentum", "adam")},
    {"rate", "R", "Learning rate; by default it suits the optimiser and the layers",
     MLP(training.rate), .above_least = true},
    ESF_PART(esf_mlp_options, training, schedule_table),
    {"decay", "D", "Weight decay; by default it follows the noise in the data", MLP(decay),
     .initial = ESF_DECAY_AUTO, .most = 1},
    {"tolerance", "T", "Learn nothing from a row whose class has a probability within T of 1",
     MLP(tolerance), .initial = 0.1, .most = 0.4, .unsaved = true},
    {0}};

const esf_option esf_counterprop_table[] = {
    {"layer", NULL, "The first layer; a sphere layer sets its own size", ESF_OPTION_CHOICE,
     ESF_CHOICES("compete", "sphere")},
    {"units", "N", "Competitive units; by default four times the root of the rows", UNITS,
     .letter = 'k'},
    {"hidden", "N", "The same as `units`", UNITS},
    ESF_PART(esf_counterprop_options, training, esf_training_table),
    {0}};

esf_linear_options esf_linear_defaults(void) {
    esf_linear_options options = {0};
    esf_fields_reset(esf_linear_table, &options);
    return options;
}

esf_mlp_options esf_mlp_defaults(void) {
    esf_mlp_options options = {0};
    esf_fields_reset(esf_mlp_table, &options);
    return options;
}

esf_counterprop_options esf_counterprop_defaults(void) {
    esf_counterprop_options options = {0};
    esf_fields_reset(esf_counterprop_table, &options);
    return options;
}

/* Each of the structs begins with its training options. */
static esf_status settle_training(const esf_request *request) {
    esf_training_options *training = request->fields;
    if (esf_options_number(request->options, "early_stopping") == 1 && training->patience == 0)
        training->patience = USUAL_PATIENCE;
    request->plan->supervised = true;
    request->plan->goal = (esf_goal)esf_options_number(request->options, "task");
    request->plan->training = *training;
    return ESF_OK;
}

static esf_status settle_linear(const esf_request *request) {
    esf_linear_options *options = request->fields;
    options->fixed_threshold = esf_options_given(request->options, "threshold");
    return settle_training(request);
}

static esf_status settle_counterprop(const esf_request *request) {
    esf_counterprop_options *options = request->fields;
    options->spheres = esf_options_number(request->options, "layer") == 1;
    return settle_training(request);
}

#define METHOD(name, kind, rules)                                                                  \
    static esf_status train_##name(const esf_dataset *dataset, const esf_target *target,           \
                                   const void *options, const esf_context *context,                \
                                   esf_model **model) {                                            \
        return esf_##name(dataset, target, options, context, model);                               \
    }                                                                                              \
    const esf_method esf_##name##_method = {esf_##kind##_table, sizeof(esf_##kind##_options),      \
                                            .settle = (rules), .train = train_##name}

METHOD(perceptron, linear, settle_linear);
METHOD(adaline, linear, settle_linear);
METHOD(mlp, mlp, settle_training);
METHOD(counterprop, counterprop, settle_counterprop);
