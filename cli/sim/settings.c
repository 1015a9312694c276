/* The Parameters menu. */
#include "cli/sim/actions.h"
#include "core/base/numbers.h"

static const char *const LABELS[ESF_PARAMETER_COUNT] = {
    [ESF_PARAMETER_STEP_FAST] = "Step a1",
    [ESF_PARAMETER_STEP_SLOW] = "Step a2",
    [ESF_PARAMETER_STEP_FAST_TAU] = "Tau of a1",
    [ESF_PARAMETER_STEP_SLOW_TAU] = "Tau of a2",
    [ESF_PARAMETER_REDUCER_FAST] = "Reducer r1",
    [ESF_PARAMETER_REDUCER_SLOW] = "Reducer r2",
    [ESF_PARAMETER_REDUCER_FAST_TAU] = "Tau of r1",
    [ESF_PARAMETER_REDUCER_SLOW_TAU] = "Tau of r2",
    [ESF_PARAMETER_DISTANCE] = "Distance D",
    [ESF_PARAMETER_PRUNING_INTERVAL] = "Prune every",
    [ESF_PARAMETER_COINCIDENCE] = "Coincidence",
    [ESF_PARAMETER_MAX_NEURONS] = "Most neurons",
    [ESF_PARAMETER_MAX_CLASSES] = "Most classes",
    [ESF_PARAMETER_FIRST_RADIUS] = "First radius",
    [ESF_PARAMETER_SAMPLE_ROWS] = "Sample rows",
    [ESF_PARAMETER_NEIGHBOURHOOD] = "Neighbourhood",
};

esf_status sim_set_parameter(sim_state *sim, esf_parameter_id id, double value) {
    const double before = esf_parameter_get(&sim->parameters, id);
    ESF_TRY(esf_parameter_set(&sim->parameters, id, value));
    sim->unsaved |= value != before;
    return sim->run && id == ESF_PARAMETER_DISTANCE ? sim_run_regroup(sim->run, value) : ESF_OK;
}

static esf_status accept_parameter(sim_state *sim, double value) {
    return sim_set_parameter(sim, sim->form.fields[sim->form.current].parameter, value);
}

static void finish(sim_state *sim, const char *news) {
    sim_show_main_menu(sim);
    sim_tell(sim, "%s%s", news,
             sim->run ? " D applies at once, the rest when training restarts." : "");
}

static void finish_form(sim_state *sim) {
    finish(sim, "The parameters are set.");
}

static void ask(sim_state *sim, sim_form form, const esf_parameter_id *ids, size_t count) {
    form.accept = accept_parameter;
    form.finish = finish_form;
    sim_show_form(sim, &form);
    for (const esf_parameter_id *id = ids; id < ids + count; id++)
        sim_add_field(sim, LABELS[*id], esf_parameter_get(&sim->parameters, *id))->parameter = *id;
}

static void ask_synapses(sim_state *sim) {
    static const esf_parameter_id ids[] = {ESF_PARAMETER_PRUNING_INTERVAL, ESF_PARAMETER_STEP_FAST,
                                           ESF_PARAMETER_STEP_SLOW, ESF_PARAMETER_STEP_FAST_TAU,
                                           ESF_PARAMETER_STEP_SLOW_TAU};
    const sim_form form = {.title = "Synapses",
                           .note = "The winner moves toward the row by a1 + a2. Each term is then "
                                   "multiplied by 1 - 1/tau.",
                           .shows_presets = true};
    ask(sim, form, ids, ESF_COUNT_OF(ids));
}

static void ask_spheres(sim_state *sim) {
    static const esf_parameter_id ids[] = {
        ESF_PARAMETER_DISTANCE, ESF_PARAMETER_REDUCER_FAST, ESF_PARAMETER_REDUCER_SLOW,
        ESF_PARAMETER_REDUCER_FAST_TAU, ESF_PARAMETER_REDUCER_SLOW_TAU};
    const sim_form form = {.title = "Influence spheres",
                           .note = "Spheres join within D times the sum of their radii. The "
                                   "winner's shrinks by the fraction r1 + r2.",
                           .shows_presets = true};
    ask(sim, form, ids, ESF_COUNT_OF(ids));
}

static void ask_others(sim_state *sim) {
    static const esf_parameter_id ids[] = {ESF_PARAMETER_MAX_NEURONS,   ESF_PARAMETER_MAX_CLASSES,
                                           ESF_PARAMETER_FIRST_RADIUS,  ESF_PARAMETER_SAMPLE_ROWS,
                                           ESF_PARAMETER_NEIGHBOURHOOD, ESF_PARAMETER_COINCIDENCE};
    const sim_form form = {.title = "Other parameters",
                           .note = "A minimum radius holds the neighbourhood, a share of the "
                                   "sample. Coincidence is in minimum radii."};
    ask(sim, form, ids, ESF_COUNT_OF(ids));
}

static void take_preset(sim_state *sim, esf_classic_preset preset, const char *news) {
    const esf_classic_parameters values = esf_classic_preset_parameters(preset);
    for (esf_parameter_id id = ESF_PARAMETER_STEP_FAST; id <= ESF_PARAMETER_REDUCER_SLOW_TAU; id++)
        if (!sim_succeeded(sim, sim_set_parameter(sim, id, esf_parameter_get(&values, id))))
            return;
    finish(sim, news);
}

static void take_small(sim_state *sim) {
    take_preset(sim, ESF_SMALL_CLASSES, "Step and reducer suit small classes.");
}

static void take_large(sim_state *sim) {
    take_preset(sim, ESF_LARGE_CLASSES, "Step and reducer suit large classes.");
}

void sim_show_parameters_menu(sim_state *sim) {
    static const sim_menu menu = {"Parameters",
                                  .choices = {{"&Synapses", "pruning, step", ask_synapses},
                                              {"&Influence spheres", "D, reducer", ask_spheres},
                                              {"&Other", "limits, sample", ask_others},
                                              {"S&mall classes", "preset", take_small},
                                              {"&Large classes", "preset", take_large}}};
    sim_show_menu(sim, &menu);
    if (!sim->source.dataset)
        sim_warn(sim, "Warning: there is no scene yet. Clusters defines one.");
}
