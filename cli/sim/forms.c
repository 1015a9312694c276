#include "cli/sim/forms.h"

#include "core/base/number_parse.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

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

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

void sim_edit(sim_state *sim, int key, const char *shown) {
    if (key == SIM_KEY_BACKSPACE && !sim->typed[0])
        snprintf(sim->typed, sizeof sim->typed, "%s", shown);
    size_t length = strlen(sim->typed);
    if (key == SIM_KEY_BACKSPACE) {
        while (length > 0 && continues_character(sim->typed[--length]))
            continue;
    } else if (key >= ' ' && key <= UCHAR_MAX && length + 1 < sizeof sim->typed) {
        sim->typed[length++] = (char)key;
    }
    sim->typed[length] = '\0';
}

void sim_show_form(sim_state *sim, const sim_form *form) {
    sim->screen = SIM_FORM;
    sim->form = *form;
    sim->typed[0] = sim->subject[0] = '\0';
}

sim_field *sim_add_field(sim_state *sim, const char *label, double value) {
    sim_field *field = &sim->form.fields[sim->form.count++];
    snprintf(field->label, sizeof field->label, "%s", label);
    field->value = value;
    return field;
}

/* Leaves the number alone if nothing was typed. */
static esf_status read_typed(char *typed, double *number) {
    typed += strspn(typed, " ");
    for (size_t length = strlen(typed); length > 0 && typed[length - 1] == ' '; length--)
        typed[length - 1] = '\0';
    if (!typed[0] || esf_parse_number(typed, number))
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_INPUT, "\"%.30s\" is not a number; write one such as 0.5 or .5",
                    typed);
}

static bool accept_field(sim_state *sim) {
    sim_field *field = &sim->form.fields[sim->form.current];
    double value = field->value;
    const bool accepted = sim_succeeded(sim, read_typed(sim->typed, &value)) &&
                          sim_succeeded(sim, sim->form.accept(sim, value));
    if (accepted)
        field->value = value;
    sim->typed[0] = '\0';
    return accepted;
}

void sim_press_in_form(sim_state *sim, int key) {
    sim_form *form = &sim->form;
    if (key == SIM_KEY_ESCAPE) {
        (form->escape ? form->escape : sim_show_main_menu)(sim);
    } else if (key == SIM_KEY_UP) {
        if (accept_field(sim) && form->current > 0)
            form->current--;
    } else if (key == SIM_KEY_RETURN || key == SIM_KEY_DOWN || key == '\t') {
        if (!accept_field(sim))
            return;
        if (form->current + 1 + form->last_is_derived < form->count)
            form->current++;
        else
            form->finish(sim);
    } else {
        char shown[SIM_LABEL_BYTES];
        snprintf(shown, sizeof shown, "%g", form->fields[form->current].value);
        sim_edit(sim, key, shown);
    }
}
