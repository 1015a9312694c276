/* Any of the four supervised networks, by number. */
#ifndef ESF_TESTS_SUPERVISED_NETWORKS_H
#define ESF_TESTS_SUPERVISED_NETWORKS_H

#include "tests/core/supervised_support.h"

enum {
    PERCEPTRON,
    ADALINE,
    MLP,
    COUNTERPROP,
    NETWORKS
};

static inline esf_training_options briefly(void) {
    esf_training_options training = esf_mlp_defaults().training;
    training.epochs = 8;
    return training;
}

static inline esf_status train(int network, const problem *given, esf_training_options training,
                               const esf_context *context, esf_model **model) {
    if (network == MLP)
        return esf_mlp(given->dataset, &given->target, &(esf_mlp_options){training, .hidden = {32}},
                       context, model);
    if (network == COUNTERPROP)
        return esf_counterprop(given->dataset, &given->target,
                               &(esf_counterprop_options){.training = training}, context, model);
    return (network == ADALINE ? esf_adaline : esf_perceptron)(
        given->dataset, &given->target, &(esf_linear_options){.training = training}, context,
        model);
}

static inline esf_row_use *split(const problem *given, esf_training_options training) {
    esf_row_use *uses = TEST_NEW(esf_row_use, given->rows);
    REQUIRE_OK(esf_split_rows(given->dataset, &given->target, &training, uses));
    return uses;
}

#endif
