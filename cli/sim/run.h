/* A training run as it is watched: the library's network, and what is remembered of its past. */
#ifndef ESF_CLI_SIM_RUN_H
#define ESF_CLI_SIM_RUN_H

#include "cli/sim/source.h"

enum {
    SIM_POINTS_PER_DOUBLING = 16,
    SIM_CURVE_POINTS = 64 * SIM_POINTS_PER_DOUBLING,
    SIM_EVENTS = 32
};

typedef enum sim_curve {
    SIM_STEP_CURVE,
    SIM_RADIUS_CURVE,
    SIM_CURVES
} sim_curve;

/* The winner's step and radius since the start, over the logarithm of time: most happens early. */
typedef struct sim_history {
    double sums[SIM_CURVE_POINTS][SIM_CURVES];
    uint64_t counts[SIM_CURVE_POINTS];
    size_t points;
} sim_history;

typedef struct sim_event {
    uint64_t iteration;
    uint64_t pruned; /* how many; 0 for a birth */
    uint64_t born;   /* the newborn's number */
} sim_event;

typedef struct sim_run {
    const sim_source *source;
    esf_context context;
    esf_classic *network;
    const esf_classic_state *state;
    plot_mark spheres[ESF_CLASSIC_MAX_NEURONS];
    uint64_t numbers[ESF_CLASSIC_MAX_NEURONS]; /* of the neurons that those belong to */
    size_t sphere_count;
    plot_mark rows[2 * SIM_SHOWN_ROWS]; /* the newest last */
    size_t row_count;
    sim_history history;
    sim_event events[SIM_EVENTS]; /* the newest first */
    size_t event_count;
} sim_run;

/* The source must outlive the run. */
esf_status sim_run_start(const sim_source *source, const esf_classic_parameters *parameters,
                         uint64_t seed, const esf_context *context, sim_run **run);
void sim_run_free(sim_run *run);

esf_status sim_run_advance(sim_run *run, uint64_t iterations);
esf_status sim_run_regroup(sim_run *run, double distance);

/* With the latest rows, at most so many. Valid until the run changes. */
plot_moment sim_run_moment(const sim_run *run, size_t most_rows);

#endif
