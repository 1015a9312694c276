/* Asking for a file's name, listing a folder, and loading and saving scenes. */
#ifndef ESF_CLI_SIM_FILES_H
#define ESF_CLI_SIM_FILES_H

#include "cli/sim/state.h"

sim_action sim_ask_file_to_load;
void sim_ask_file_to_save(sim_state *sim, bool end_afterwards);
void sim_press_in_file_name(sim_state *sim, int key);

#endif
