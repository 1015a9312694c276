/* Classic mode's options, and the sphere network's method, which chooses between the modes. */
#include "core/networks/classic/options.h"

#include "core/esfera/scene.h"
#include "core/networks/sphere/options.h"
#include "core/options/table.h"

#include <math.h>
#include <string.h>

#define AT(member) ESF_FIELD(esf_classic_parameters, member)
#define SPAN .least = 1, .most = 1e9 /* counted in iterations */

const esf_option esf_parameter_table[] = {
    {"preset", NULL, "Classic mode's step and reducer, by the size of classes", ESF_OPTION_CHOICE,
     ESF_CHOICES("small", "large")},
    {"step_fast", "X", "The step's fast term, a1", AT(step.fast), .initial = 0.9, .most = 1},
    {"step_slow", "X", "The step's slow term, a2", AT(step.slow), .initial = 0.2, .most = 1},
    {"step_fast_tau", "X", "The tau of a1, in wins", AT(step.fast_tau), .initial = 20, SPAN},
    {"step_slow_tau", "X", "The tau of a2, in wins", AT(step.slow_tau), .initial = 200, SPAN},
    {"reducer_fast", "X", "The reducer's fast term, r1", AT(reducer.fast), .initial = 0.2,
     .most = 1},
    {"reducer_slow", "X", "The reducer's slow term, r2", AT(reducer.slow), .initial = 0.01,
     .most = 1},
    {"reducer_fast_tau", "X", "The tau of r1, in wins", AT(reducer.fast_tau), .initial = 20, SPAN},
    {"reducer_slow_tau", "X", "The tau of r2, in wins", AT(reducer.slow_tau), .initial = 200, SPAN},
    {"distance", "X", "D: spheres join within D times the sum of their radii", AT(distance),
     .initial = 0.6, .most = 100},
    {"pruning_interval", "N", "Iterations between prunings", AT(pruning_interval), .initial = 300,
     SPAN},
    {"coincidence", "X", "Neurons within this many minimum radii are pruned to one",
     AT(coincidence), .initial = 0.5, .most = 100},
    {"max_neurons", "N", "Births stop at this many neurons", AT(max_neurons), .initial = 30,
     .least = 1, .most = ESF_CLASSIC_MAX_NEURONS},
    {"max_classes", "N", "The closest classes join beyond this many", AT(max_classes),
     .initial = 10, .least = 1, .most = ESF_CLASSIC_MAX_NEURONS},
    {"first_radius", "X", "The radius of the first neuron", AT(first_radius), .initial = 1,
     .most = 100},
    {"sample_rows", "N", "Rows in the sample that fixes the minimum radii", AT(sample_rows),
     .initial = 600, .least = 2, .most = 10000},
    {"neighbourhood", "X", "The share of that sample within a minimum radius", AT(neighbourhood),
     .initial = 0.08, .most = 1},
    {0}};

/* By name, the first three are automatic mode's. */
const esf_option esf_classic_table[] = {
    {"classes", ESF_FIELD(esf_classic_options, classes), .least = 1, .unsaved = true},
    {"trials", ESF_FIELD(esf_classic_options, trials), .initial = 8, .least = 1,
     .most = ESF_MAX_TRIALS},
    ESF_SEED_OPTION(esf_classic_options),
    {"scene", "FILE", "Take classic mode's parameters from a scene file", ESF_OPTION_TEXT,
     .reads_file = true},
    {"iterations", "N", "Rows shown to each classic trial",
     ESF_FIELD(esf_classic_options, iterations), .initial = 6000, .least = 1},
    ESF_PART(esf_classic_options, parameters, esf_parameter_table),
    {0}};

const esf_option *esf_classic_parameter_table(void) {
    return esf_parameter_table;
}

esf_classic_options esf_classic_defaults(void) {
    esf_classic_options options = {0};
    esf_fields_reset(esf_classic_table, &options);
    return options;
}

esf_classic_parameters esf_classic_preset_parameters(esf_classic_preset preset) {
    esf_classic_parameters parameters = esf_classic_defaults().parameters;
    if (preset == ESF_LARGE_CLASSES) {
        parameters.step = (esf_schedule){0.8, 0.1, 10, 200};
        parameters.reducer = (esf_schedule){0.2, 0.02, 15, 200};
    }
    return parameters;
}

void esf_classic_parameters_apply(const esf_options *options, esf_classic_parameters *parameters) {
    if (parameters && esf_options_given(options, "preset")) {
        const esf_classic_parameters preset = esf_classic_preset_parameters(
            (esf_classic_preset)esf_options_number(options, "preset"));
        parameters->step = preset.step;
        parameters->reducer = preset.reducer;
    }
    esf_options_apply(options, esf_parameter_table, parameters);
}

static const esf_option *find_parameter(const char *name) {
    for (const esf_option *row = esf_parameter_table; name && row->name; row++)
        if (row->has_field && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

double esf_classic_parameter(const esf_classic_parameters *parameters, const char *name) {
    const esf_option *row = find_parameter(name);
    return row && parameters ? esf_value_load(row, parameters).numbers[0] : NAN;
}

esf_status esf_classic_parameter_set(esf_classic_parameters *parameters, const char *name,
                                     double number) {
    ESF_REQUIRE(parameters, name);
    const esf_option *row = find_parameter(name);
    if (!row)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "there is no parameter '%s'", name);
    char room[ESF_NUMBER_TEXT_BYTES + 1];
    esf_value value;
    /* Not in backticks, since the number comes from a file or a form. */
    if (esf_value_parse(row, esf_option_number_text(number, room), &value) != ESF_OK)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%s must be %s, not %s", name, esf_option_range(row),
                        room);
    esf_value_store(row, &value, parameters);
    return ESF_OK;
}

typedef struct {
    esf_cluster_options automatic;
    bool is_classic;
    esf_classic_options classic;
} both_modes;

static const esf_option both_table[] = {ESF_PART(both_modes, automatic, esf_cluster_table),
                                        {"classic", NULL,
                                         "Learn by the classic rules; each option below implies it",
                                         ESF_FIELD(both_modes, is_classic)},
                                        ESF_PART(both_modes, classic, esf_classic_table),
                                        {0}};

static bool has_row(const esf_option *table, const char *name) {
    for (esf_walk walk = esf_walk_start(table); esf_walk_next(&walk);)
        if (strcmp(walk.option->name, name) == 0)
            return true;
    return false;
}

/* The name of an option that was given and that only `table` has, or NULL. */
static const char *given_only_in(const esf_options *options, const esf_option *table,
                                 const esf_option *other) {
    for (esf_walk walk = esf_walk_start(table); esf_walk_next(&walk);)
        if (esf_options_given(options, walk.option->name) && !has_row(other, walk.option->name))
            return walk.option->name;
    return NULL;
}

static esf_status settle(const esf_request *request) {
    both_modes *modes = request->fields;
    if (given_only_in(request->options, esf_classic_table, esf_cluster_table))
        modes->is_classic = true;
    const char *automatic = given_only_in(request->options, esf_cluster_table, esf_classic_table);
    if (modes->is_classic && automatic)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "`%s` cannot go with classic mode", automatic);
    const char *path = esf_options_text(request->options, "scene");
    if (path)
        ESF_TRY(esf_scene_load(path, &(esf_scene){0}, &modes->classic.parameters));
    esf_classic_parameters_apply(request->options, &modes->classic.parameters);
    return ESF_OK;
}

static esf_status train(const esf_dataset *dataset, const esf_target *target, const void *fields,
                        const esf_context *context, esf_model **model) {
    (void)target;
    const both_modes *modes = fields;
    return modes->is_classic ? esf_cluster_classic(dataset, &modes->classic, context, model)
                             : esf_cluster(dataset, &modes->automatic, context, model);
}

const esf_method esf_sphere_method = {both_table, sizeof(both_modes), .settle = settle,
                                      .train = train};
