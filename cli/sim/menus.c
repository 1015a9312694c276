/* Choosing by letter; the main menu and the End menu. */
#include "cli/sim/actions.h"

#include <ctype.h>
#include <string.h>

void sim_show_menu(sim_state *sim, const sim_menu *menu) {
    sim->screen = SIM_MENU;
    sim->menu = menu;
    sim->subject[0] = '\0';
}

bool sim_choose(sim_state *sim, const sim_menu *menu, int key) {
    for (const sim_choice *choice = menu->choices; choice->label; choice++) {
        if (tolower(strchr(choice->label, '&')[1]) == key) {
            choice->action(sim);
            return true;
        }
    }
    return false;
}

void sim_press_in_menu(sim_state *sim, int key) {
    const sim_menu *menu = sim->menu;
    if (key == SIM_KEY_ESCAPE)
        (menu->escape ? menu->escape : sim_show_main_menu)(sim);
    else if (key == SIM_KEY_RETURN && menu->enter)
        menu->enter(sim);
    else if (!sim_choose(sim, menu, key))
        sim_tell(sim, "Press one of the highlighted letters.");
}

void sim_end(sim_state *sim) {
    sim->screen = SIM_ENDED;
}

static void save(sim_state *sim) {
    sim_ask_file_to_save(sim, false);
}

static void save_and_end(sim_state *sim) {
    sim_ask_file_to_save(sim, true);
}

static void restart(sim_state *sim) {
    if (sim_succeeded(sim, sim_restore_defaults(sim)))
        sim_tell(sim, "Restarted with the defaults.");
}

static void end_unless_unsaved(sim_state *sim) {
    static const sim_menu offer = {
        "Save the changes?",
        .choices = {{"&Yes", "save, then end", save_and_end}, {"&No", "end now", sim_end}}};
    if (sim->unsaved)
        sim_show_menu(sim, &offer);
    else
        sim_end(sim);
}

static void show_end_menu(sim_state *sim) {
    static const sim_menu menu = {"End", .choices = {{"&Save", "scene and parameters", save},
                                                     {"&Restart", "with the defaults", restart},
                                                     {"&End", "leave", end_unless_unsaved}}};
    sim_show_menu(sim, &menu);
}

static void show_visual(sim_state *sim) {
    if (!sim->source.dataset)
        sim_warn(sim, "There was no scene yet, so here is a random one.");
    if (sim_succeeded(sim, sim_ensure_source(sim)))
        sim->screen = SIM_VISUAL;
}

void sim_show_main_menu(sim_state *sim) {
    static const sim_menu menu = {
        "Main menu", "The highlighted letter chooses.",
        .choices = {{"&Clusters", "define or load", sim_ask_class_count},
                    {"&Parameters", "of the network", sim_show_parameters_menu},
                    {"&Visual", "draw the scene", show_visual},
                    {"&Training", "watch it learn", sim_train},
                    {"&End", "save, restart, end", show_end_menu}}};
    sim->draft.shown = false;
    sim_show_menu(sim, &menu);
}
