#include "core/networks/classic/parameters.h"

#include "core/base/error.h"

#include <math.h>

#define LONGEST 1e9 /* of the spans that are counted in iterations */
#define AT(member) offsetof(esf_classic_parameters, member)

const esf_parameter esf_parameters[ESF_PARAMETER_COUNT] = {
    [ESF_PARAMETER_STEP_FAST] = {"step_fast", "The step's fast term, a1", AT(step.fast), false, 0,
                                 1},
    [ESF_PARAMETER_STEP_SLOW] = {"step_slow", "The step's slow term, a2", AT(step.slow), false, 0,
                                 1},
    [ESF_PARAMETER_STEP_FAST_TAU] = {"step_fast_tau", "The tau of a1, in wins", AT(step.fast_tau),
                                     false, 1, LONGEST},
    [ESF_PARAMETER_STEP_SLOW_TAU] = {"step_slow_tau", "The tau of a2, in wins", AT(step.slow_tau),
                                     false, 1, LONGEST},
    [ESF_PARAMETER_REDUCER_FAST] = {"reducer_fast", "The reducer's fast term, r1", AT(reducer.fast),
                                    false, 0, 1},
    [ESF_PARAMETER_REDUCER_SLOW] = {"reducer_slow", "The reducer's slow term, r2", AT(reducer.slow),
                                    false, 0, 1},
    [ESF_PARAMETER_REDUCER_FAST_TAU] = {"reducer_fast_tau", "The tau of r1, in wins",
                                        AT(reducer.fast_tau), false, 1, LONGEST},
    [ESF_PARAMETER_REDUCER_SLOW_TAU] = {"reducer_slow_tau", "The tau of r2, in wins",
                                        AT(reducer.slow_tau), false, 1, LONGEST},
    [ESF_PARAMETER_DISTANCE] = {"distance", "D: spheres join within D times the sum of their radii",
                                AT(distance), false, 0, 100},
    [ESF_PARAMETER_PRUNING_INTERVAL] = {"pruning_interval", "Iterations between prunings",
                                        AT(pruning_interval), true, 1, LONGEST},
    [ESF_PARAMETER_COINCIDENCE] = {"coincidence",
                                   "Neurons within this many minimum radii are pruned to one",
                                   AT(coincidence), false, 0, 100},
    [ESF_PARAMETER_MAX_NEURONS] = {"max_neurons", "Births stop at this many neurons",
                                   AT(max_neurons), true, 1, ESF_CLASSIC_MAX_NEURONS},
    [ESF_PARAMETER_MAX_CLASSES] = {"max_classes", "The closest classes join beyond this many",
                                   AT(max_classes), true, 1, ESF_CLASSIC_MAX_NEURONS},
    [ESF_PARAMETER_FIRST_RADIUS] = {"first_radius", "The radius of the first neuron",
                                    AT(first_radius), false, 0, 100},
    [ESF_PARAMETER_SAMPLE_ROWS] = {"sample_rows", "Rows in the sample that fixes the minimum radii",
                                   AT(sample_rows), true, 2, 10000},
    [ESF_PARAMETER_NEIGHBOURHOOD] = {"neighbourhood",
                                     "The share of that sample within a minimum radius",
                                     AT(neighbourhood), false, 0, 1},
};

double esf_parameter_get(const esf_classic_parameters *parameters, esf_parameter_id id) {
    const void *member = (const char *)parameters + esf_parameters[id].offset;
    return esf_parameters[id].whole ? (double)*(const size_t *)member : *(const double *)member;
}

static esf_status check_value(const esf_parameter *parameter, double value) {
    if (value >= parameter->least && value <= parameter->most &&
        (!parameter->whole || value == floor(value)))
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_ARGUMENT, "%s must be a %snumber from %.0f to %.0f, not %.10g",
                    parameter->name, parameter->whole ? "whole " : "", parameter->least,
                    parameter->most, value);
}

esf_status esf_parameter_set(esf_classic_parameters *parameters, esf_parameter_id id,
                             double value) {
    ESF_TRY(check_value(&esf_parameters[id], value));
    void *member = (char *)parameters + esf_parameters[id].offset;
    if (esf_parameters[id].whole)
        *(size_t *)member = (size_t)value;
    else
        *(double *)member = value;
    return ESF_OK;
}

esf_status esf_parameters_check(const esf_classic_parameters *parameters) {
    for (esf_parameter_id id = 0; id < ESF_PARAMETER_COUNT; id++)
        ESF_TRY(check_value(&esf_parameters[id], esf_parameter_get(parameters, id)));
    return ESF_OK;
}
