/* What the parts of the simulator's state ask of one another. */
#ifndef ESF_CLI_SIM_ACTIONS_H
#define ESF_CLI_SIM_ACTIONS_H

#include "cli/sim/sim.h"

/* sim.c */
void sim_tell(sim_state *sim, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sim_warn(sim_state *sim, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Warns of the library's latest error unless the status is ESF_OK. */
bool sim_succeeded(sim_state *sim, esf_status status);
/* Another scene ends the run. A failure changes nothing. */
esf_status sim_set_scene(sim_state *sim, const esf_scene *scene);
/* The next of the seed's random scenes; the first is the one that `esfera scene` makes. */
esf_status sim_draw_scene(sim_state *sim, size_t classes, esf_scene *scene);
/* Takes a random scene if there is neither a scene nor data. */
esf_status sim_ensure_source(sim_state *sim);
esf_status sim_restore_defaults(sim_state *sim);

/* menus.c */
void sim_show_menu(sim_state *sim, const sim_menu *menu);
sim_action sim_show_main_menu, sim_end;
/* Whether the key was one of the menu's letters. */
bool sim_choose(sim_state *sim, const sim_menu *menu, int key);
void sim_press_in_menu(sim_state *sim, int key);

/* forms.c */
void sim_show_form(sim_state *sim, const sim_form *form);
sim_field *sim_add_field(sim_state *sim, const char *label, double value);
void sim_press_in_form(sim_state *sim, int key);
/* Types or erases. Erasing when nothing is typed starts from the text that is shown. */
void sim_edit(sim_state *sim, int key, const char *shown);

/* clusters.c */
sim_action sim_ask_class_count;

/* settings.c */
sim_action sim_show_parameters_menu;
esf_status sim_set_parameter(sim_state *sim, esf_parameter_id id, double value);

/* files.c */
sim_action sim_ask_file_to_load, sim_forget_listing;
void sim_ask_file_to_save(sim_state *sim, bool end_afterwards);
void sim_press_in_file_name(sim_state *sim, int key);

/* training.c */
enum {
    SIM_DEFAULT_PACE = 5
};
sim_action sim_train;
void sim_press_in_training(sim_state *sim, int key);

#endif
