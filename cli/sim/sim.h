/* The top of the simulator: the main menu, and the way of a key to the screen that takes it. Each
 * screen has a file of its own, and all of them change the state of state.h. */
#ifndef ESF_CLI_SIM_SIM_H
#define ESF_CLI_SIM_SIM_H

#include "cli/sim/training.h"

/* Opens on the main menu. The state must not move, and is closed even if this fails. */
esf_status sim_open(sim_state *sim, const sim_options *options);

void sim_press(sim_state *sim, int key);

#endif
