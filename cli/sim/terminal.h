/* The simulator on a terminal. */
#ifndef ESF_CLI_SIM_TERMINAL_H
#define ESF_CLI_SIM_TERMINAL_H

#include "cli/sim/sim.h"

/* Fails, saying so, unless standard input and output are a terminal. */
esf_status sim_require_terminal(void);

/* Draws and takes keys until the simulator ends or a signal stops it, then puts the terminal back
 * as it was. `plain` does without colour and UTF-8 even where they are to be had. */
esf_status sim_interact(sim_state *sim, bool plain);

#endif
