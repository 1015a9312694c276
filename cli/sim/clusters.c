#include "cli/sim/clusters.h"

#include "cli/sim/files.h"
#include "cli/sim/forms.h"
#include "core/base/numbers.h"

#include <math.h>
#include <stdio.h>

static const double PER_CENT = 100;
/* What is left of 100 must be more than the rounding of the sum. */
static const double LEAST_REST = 1e-9;

enum {
    DEFAULT_CLASSES = 3,
    X_FIELD = 0,
    Y_FIELD,
    SIZE_FIELD, /* the radius or the height */
    WIDTH_FIELD
};

/* Moves the stand-ins out of the way of the user's classes, and takes the draft if it is valid. */
static esf_status adopt_draft(sim_state *sim) {
    sim_draft *draft = &sim->draft;
    if (esf_scene_check(&draft->scene) != ESF_OK)
        ESF_TRY(
            esf_scene_scatter(&draft->scene, draft->chosen, sim->options.seed + sim->scenes_drawn));
    ESF_TRY(sim_set_scene(sim, &draft->scene));
    draft->pending = false;
    return ESF_OK;
}

static void finish_draft(sim_state *sim, const char *news) {
    sim_show_main_menu(sim);
    if (adopt_draft(sim) == ESF_OK) {
        sim_tell(sim, "%s", news);
    } else {
        sim->draft.pending = true;
        sim_warn(sim, "Warning: %s. The scene is as it was; Clusters has what you typed.",
                 esf_last_error());
    }
}

static esf_scene_class *current_class(sim_state *sim) {
    return &sim->draft.scene.classes[sim->draft.current];
}

static void name_current_class(sim_state *sim) {
    snprintf(sim->subject, sizeof sim->subject, "Class %zu of %zu: %s", sim->draft.current + 1,
             sim->draft.scene.class_count,
             current_class(sim)->shape == ESF_CIRCLE ? "circle" : "rectangle");
}

static esf_status accept_measure(sim_state *sim, double value) {
    esf_scene_class *shape = current_class(sim);
    const size_t field = sim->form.current;
    if (field >= SIZE_FIELD && !(value > 0))
        return ESF_FAIL(ESF_ERROR_INPUT, "a size must be above 0, not %g", value);
    if (field < SIZE_FIELD && !(fabs(value) < 1))
        return ESF_FAIL(ESF_ERROR_INPUT, "a centre at %g is outside the unit disc", value);
    double *measures[] = {[X_FIELD] = &shape->x,
                          [Y_FIELD] = &shape->y,
                          [SIZE_FIELD] =
                              shape->shape == ESF_CIRCLE ? &shape->radius : &shape->height,
                          [WIDTH_FIELD] = &shape->width};
    *measures[field] = value;
    return ESF_OK;
}

static void ask_shape(sim_state *sim);

static void finish_class(sim_state *sim) {
    sim_draft *draft = &sim->draft;
    if (!sim_succeeded(sim, esf_scene_check_class(&draft->scene, draft->current))) {
        sim->form.current = X_FIELD;
        return;
    }
    draft->chosen = esf_max(draft->chosen, ++draft->current);
    if (draft->current == draft->scene.class_count) {
        finish_draft(sim, "The scene is defined.");
        return;
    }
    draft->pending = adopt_draft(sim) != ESF_OK;
    ask_shape(sim);
}

static void abandon_class(sim_state *sim) {
    *current_class(sim) = sim->draft.before;
    finish_draft(sim, "The classes that you finished are kept.");
}

static void ask_measures(sim_state *sim) {
    const esf_scene_class *shape = current_class(sim);
    sim_show_form(sim, &(sim_form){.title = "Type",
                                   .note = "Classes lie inside the unit disc and do not overlap.",
                                   .accept = accept_measure,
                                   .finish = finish_class,
                                   .escape = abandon_class});
    name_current_class(sim);
    sim_add_field(sim, "Centre x", shape->x);
    sim_add_field(sim, "Centre y", shape->y);
    if (shape->shape == ESF_CIRCLE) {
        sim_add_field(sim, "Radius", shape->radius);
    } else {
        sim_add_field(sim, "Height", shape->height);
        sim_add_field(sim, "Width", shape->width);
    }
}

/* A new shape starts out inside the old one, so it fits where that did. */
static void make_circle(sim_state *sim) {
    esf_scene_class *shape = current_class(sim);
    if (shape->shape != ESF_CIRCLE)
        shape->radius = fmin(shape->width, shape->height) / 2;
    shape->shape = ESF_CIRCLE;
    ask_measures(sim);
}

static void make_rectangle(sim_state *sim) {
    esf_scene_class *shape = current_class(sim);
    if (shape->shape != ESF_RECTANGLE)
        shape->width = shape->height = shape->radius;
    shape->shape = ESF_RECTANGLE;
    ask_measures(sim);
}

static void ask_shape(sim_state *sim) {
    static const sim_menu menu = {"Type", "A letter chooses the shape; Esc or Return keeps it.",
                                  .choices = {{"&Circle", "centre, radius", make_circle},
                                              {"&Rectangle", "centre, sides", make_rectangle}},
                                  .escape = ask_measures, .enter = ask_measures};
    sim->draft.before = *current_class(sim);
    sim_show_menu(sim, &menu);
    name_current_class(sim);
}

static void type_classes(sim_state *sim) {
    sim->draft.current = 0;
    ask_shape(sim);
}

static esf_status accept_probability(sim_state *sim, double value) {
    if (!(value > 0))
        return ESF_FAIL(ESF_ERROR_INPUT, "a probability must be above 0, not %g", value);
    sim_form *form = &sim->form;
    double rest = PER_CENT;
    for (size_t i = 0; i + 1 < form->count; i++)
        rest -= i == form->current ? value : form->fields[i].value;
    form->fields[form->count - 1].value = fabs(rest) < LEAST_REST ? 0 : rest;
    return ESF_OK;
}

static void finish_probabilities(sim_state *sim) {
    sim_form *form = &sim->form;
    const double rest = form->fields[form->count - 1].value;
    if (rest <= 0) {
        sim_warn(sim, "Warning: that leaves %g%% for the last class, which must be positive.",
                 rest);
        form->current = 0;
        return;
    }
    for (size_t i = 0; i < form->count; i++) {
        double *probability = &sim->draft.scene.classes[i].probability;
        if (fabs(form->fields[i].value - *probability * PER_CENT) >= LEAST_REST)
            *probability = form->fields[i].value / PER_CENT;
    }
    finish_draft(sim, "The probabilities are set.");
}

static void ask_probabilities(sim_state *sim) {
    const esf_scene *scene = &sim->draft.scene;
    if (scene->class_count == 1) {
        finish_draft(sim, "A single class has a probability of 100%.");
        return;
    }
    sim_show_form(sim, &(sim_form){.title = "Probability",
                                   .note = "In per cent. The last class takes the rest of 100.",
                                   .last_is_derived = true,
                                   .accept = accept_probability,
                                   .finish = finish_probabilities});
    for (size_t i = 0; i < scene->class_count; i++) {
        char label[SIM_LABEL_BYTES];
        snprintf(label, sizeof label, "Class %zu", i + 1);
        sim_add_field(sim, label, scene->classes[i].probability * PER_CENT);
    }
}

static void draw_classes(sim_state *sim) {
    sim_draft *draft = &sim->draft;
    /* Stand-ins alone are a random scene already, and the user has just seen it. */
    if (draft->chosen == 0 ||
        sim_succeeded(sim, sim_draw_scene(sim, draft->scene.class_count, &draft->scene)))
        finish_draft(sim, "The scene is random.");
}

static esf_status accept_count(sim_state *sim, double value) {
    (void)sim;
    if (value >= 1 && value <= ESF_SCENE_MAX_CLASSES && value == floor(value))
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_INPUT, "a scene has 1 to %d classes, not %g", ESF_SCENE_MAX_CLASSES,
                    value);
}

/* The classes that there were stay, random stand-ins make up the number, and all become equally
 * likely. */
static esf_status resize_draft(sim_state *sim, size_t count) {
    sim_draft *draft = &sim->draft;
    esf_scene resized;
    ESF_TRY(sim_draw_scene(sim, count, &resized));
    draft->chosen = esf_min(draft->chosen, count);
    for (size_t i = 0; i < draft->chosen; i++) {
        resized.classes[i] = draft->scene.classes[i];
        resized.classes[i].probability = 1 / (double)count;
    }
    draft->scene = resized;
    return ESF_OK;
}

static void show_definition_menu(sim_state *sim) {
    static const sim_menu menu = {"Clusters",
                                  .choices = {{"&Type", "shapes and places", type_classes},
                                              {"&Probability", "of each class", ask_probabilities},
                                              {"&Random", "leave it to chance", draw_classes}}};
    sim_draft *draft = &sim->draft;
    const size_t count = (size_t)sim->form.fields[0].value;
    if (count != draft->scene.class_count && !sim_succeeded(sim, resize_draft(sim, count)))
        return;
    draft->shown = true;
    draft->pending = adopt_draft(sim) != ESF_OK;
    if (draft->pending)
        sim_warn(sim, "Warning: %s. Type or Random will settle it.", esf_last_error());
    sim_show_menu(sim, &menu);
    snprintf(sim->subject, sizeof sim->subject, "%zu class%s", count, count == 1 ? "" : "es");
}

void sim_ask_class_count(sim_state *sim) {
    static const sim_menu menu = {
        .choices = {{"&Load", "a scene from a file", sim_ask_file_to_load}}};
    sim_draft *draft = &sim->draft;
    if (!draft->pending)
        *draft = (sim_draft){.scene = sim->scene, .chosen = sim->scene.class_count};
    sim_show_form(sim, &(sim_form){.title = "Clusters",
                                   .menu = &menu,
                                   .accept = accept_count,
                                   .finish = show_definition_menu});
    const size_t count = draft->scene.class_count;
    sim_add_field(sim, "Classes, 1 to 10", (double)(count ? count : DEFAULT_CLASSES));
}
