/* The Training screen: its keys and its pace. */
#ifndef ESF_CLI_SIM_TRAINING_H
#define ESF_CLI_SIM_TRAINING_H

#include "cli/sim/state.h"

sim_action sim_train;
void sim_press_in_training(sim_state *sim, int key);

/* Whether time changes anything. */
bool sim_is_running(const sim_state *sim);
void sim_pass_time(sim_state *sim, double seconds);
/* Rows a second. */
unsigned sim_speed(const sim_state *sim);

#endif
