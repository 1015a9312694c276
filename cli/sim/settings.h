/* The Parameters menu. */
#ifndef ESF_CLI_SIM_SETTINGS_H
#define ESF_CLI_SIM_SETTINGS_H

#include "cli/sim/state.h"

sim_action sim_show_parameters_menu;

#endif
