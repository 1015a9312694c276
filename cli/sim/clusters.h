/* The Clusters menu: the number of classes, then their types, their probabilities, or chance. */
#ifndef ESF_CLI_SIM_CLUSTERS_H
#define ESF_CLI_SIM_CLUSTERS_H

#include "cli/sim/state.h"

sim_action sim_ask_class_count;

#endif
