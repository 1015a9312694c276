/* The sphere network in classic mode, which learns one row at a time. docs/classic.md has the
 * rules. Lengths among the parameters are in units of the ball that holds the rows. */
#ifndef ESFERA_CLASSIC_H
#define ESFERA_CLASSIC_H

#include "options.h"

#define ESF_CLASSIC_MAX_NEURONS 1000

/* A rate that is the sum of two terms. After each use a term is multiplied by 1 - 1 / tau. */
typedef struct esf_schedule {
    double fast, slow;
    double fast_tau, slow_tau;
} esf_schedule;

typedef struct esf_classic_parameters {
    esf_schedule step;    /* how far the winner moves toward the row */
    esf_schedule reducer; /* the fraction by which its radius shrinks */
    double distance;      /* D: neurons join within D times the sum of their radii */
    size_t pruning_interval;
    double coincidence; /* neurons within this many minimum radii are pruned to one */
    size_t max_neurons, max_classes;
    double first_radius;
    size_t sample_rows;   /* in the sample that fixes the minimum radii */
    double neighbourhood; /* the share of that sample that a sphere of minimum radius holds */
} esf_classic_parameters;

typedef enum esf_classic_preset {
    ESF_SMALL_CLASSES = 0, /* the default */
    ESF_LARGE_CLASSES
} esf_classic_preset;

/* The presets differ in the step and the reducer. */
ESF_API esf_classic_parameters esf_classic_preset_parameters(esf_classic_preset preset);

/* The parameters by name, as in scene files. The table also has the option "preset". */
ESF_API const esf_option *esf_classic_parameter_table(void);
/* NaN if there is none of that name. */
ESF_API double esf_classic_parameter(const esf_classic_parameters *parameters, const char *name);
/* A number that is refused changes nothing. */
ESF_API esf_status esf_classic_parameter_set(esf_classic_parameters *parameters, const char *name,
                                             double number);
/* Changes those that the set was given, the preset's first. */
ESF_API void esf_classic_parameters_apply(const esf_options *options,
                                          esf_classic_parameters *parameters);

typedef struct esf_classic_options {
    uint64_t seed;
    size_t trials;
    size_t classes;    /* 0: as many as D gives, up to max_classes */
    size_t iterations; /* rows shown to each trial, whatever the dataset's size */
    esf_classic_parameters parameters;
} esf_classic_options;

ESF_API esf_classic_options esf_classic_defaults(void);

/* Runs independent trials and keeps the one that agrees best with the others. The model is a
 * "sphere" network, as from esf_cluster. Its figure "classes_found" is the number of classes that D
 * gave, before max_classes or `classes` had their say. */
ESF_API esf_status esf_cluster_classic(const esf_dataset *dataset,
                                       const esf_classic_options *options,
                                       const esf_context *context, esf_model **model);

/* The ball in which the parameters' lengths are measured, in the dataset's scaled units. `centre`
 * has room for a row. */
ESF_API esf_status esf_classic_ball(const esf_dataset *dataset, const esf_context *context,
                                    float *centre, double *radius);

/* One trial, to be advanced and watched. */
typedef struct esf_classic esf_classic;

typedef struct esf_neuron {
    uint64_t number; /* counts births from 0, so it names a neuron for life */
    uint64_t wins;
    const float *centre;
    float radius, minimum_radius;
    int32_t class_index; /* classes are numbered by their oldest neuron */
} esf_neuron;

/* Places and lengths are in the dataset's scaled units. */
typedef struct esf_classic_state {
    uint64_t iteration;
    uint64_t births, prunings; /* neurons born and pruned so far, the first one aside */
    size_t neuron_count;
    const esf_neuron *neurons; /* oldest first */
    size_t classes;
    size_t classes_found; /* more than `classes` if max_classes made the closest join */
    /* The latest iteration. Before the first, `row` is NULL. */
    const float *row;
    size_t winner;          /* among `neurons`; SIZE_MAX if there is none, or it was pruned */
    bool born;              /* the winner is a newborn */
    double step, reduction; /* the winner's move and shrinkage, as fractions; 0 at a birth */
} esf_classic_state;

/* Starts the first trial that esf_cluster_classic would run with this seed. The dataset must
 * outlive it, and so must the context's progress callback, which can cancel an advance. NULL
 * parameters are the defaults. */
ESF_API esf_status esf_classic_start(const esf_dataset *dataset,
                                     const esf_classic_parameters *parameters, uint64_t seed,
                                     const esf_context *context, esf_classic **network);
ESF_API void esf_classic_free(esf_classic *network);

/* Learns from so many more rows. How they are split among calls makes no difference, so a run that
 * was cancelled can go on from its state's `iteration`. */
ESF_API esf_status esf_classic_advance(esf_classic *network, size_t rows);

/* Groups the neurons by another D from now on. No neuron changes. */
ESF_API esf_status esf_classic_regroup(esf_classic *network, double distance);

/* Belongs to the network, and is brought up to date by each call that changes it. NULL for NULL. */
ESF_API const esf_classic_state *esf_classic_watch(const esf_classic *network);

#endif
