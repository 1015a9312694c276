#include "core/networks/supervised/layers_model.h"

const esf_network esf_perceptron_network = {"perceptron", esf_layers_check, esf_layers_outputs,
                                            esf_layers_prepare, esf_model_classes};
