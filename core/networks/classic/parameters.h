/* Classic mode's parameters as a table, from which their checks, their place in files, their
 * command-line options and the simulator's forms are all made. */
#ifndef ESF_CLASSIC_PARAMETERS_H
#define ESF_CLASSIC_PARAMETERS_H

#include "core/esfera/classic.h"

typedef enum esf_parameter_id {
    ESF_PARAMETER_STEP_FAST,
    ESF_PARAMETER_STEP_SLOW,
    ESF_PARAMETER_STEP_FAST_TAU,
    ESF_PARAMETER_STEP_SLOW_TAU,
    ESF_PARAMETER_REDUCER_FAST,
    ESF_PARAMETER_REDUCER_SLOW,
    ESF_PARAMETER_REDUCER_FAST_TAU,
    ESF_PARAMETER_REDUCER_SLOW_TAU,
    ESF_PARAMETER_DISTANCE,
    ESF_PARAMETER_PRUNING_INTERVAL,
    ESF_PARAMETER_COINCIDENCE,
    ESF_PARAMETER_MAX_NEURONS,
    ESF_PARAMETER_MAX_CLASSES,
    ESF_PARAMETER_FIRST_RADIUS,
    ESF_PARAMETER_SAMPLE_ROWS,
    ESF_PARAMETER_NEIGHBOURHOOD,
    ESF_PARAMETER_COUNT
} esf_parameter_id;

typedef struct esf_parameter {
    const char *name; /* in scene files and models */
    const char *meaning;
    size_t offset;
    bool whole; /* a size_t, not a double */
    double least, most;
} esf_parameter;

extern const esf_parameter esf_parameters[ESF_PARAMETER_COUNT];

double esf_parameter_get(const esf_classic_parameters *parameters, esf_parameter_id id);

/* Refuses a value out of range, and then changes nothing. */
esf_status esf_parameter_set(esf_classic_parameters *parameters, esf_parameter_id id, double value);

esf_status esf_parameters_check(const esf_classic_parameters *parameters);

#endif
