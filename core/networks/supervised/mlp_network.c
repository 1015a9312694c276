#include "core/networks/supervised/layers_model.h"

const esf_network esf_mlp_network = {"mlp", esf_layers_check, esf_layers_outputs,
                                     esf_layers_prepare, esf_model_classes};
