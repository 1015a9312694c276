#include "cli/sim/run.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/esfera/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A class keeps the colour of its oldest neuron that has one to give, so that colours stay put
 * while classes are renumbered around them. */
static void choose_colours(const sim_run *run, int32_t *colour_of_class) {
    const esf_classic_state *state = run->state;
    bool taken[ESF_CLASSIC_MAX_NEURONS] = {false};
    for (size_t index = 0; index < state->classes; index++)
        colour_of_class[index] = ESF_NO_CLASS;
    for (size_t i = 0, before = 0; i < state->neuron_count; i++) {
        while (before < run->sphere_count && run->numbers[before] < state->neurons[i].number)
            before++;
        int32_t *colour = &colour_of_class[state->neurons[i].class_index];
        if (before < run->sphere_count && *colour < 0 && !taken[run->spheres[before].colour]) {
            *colour = run->spheres[before].colour;
            taken[*colour] = true;
        }
    }
    int32_t unused = 0;
    for (size_t index = 0; index < state->classes; index++) {
        while (colour_of_class[index] < 0 && taken[unused])
            unused++;
        if (colour_of_class[index] < 0)
            colour_of_class[index] = unused++;
    }
}

static void colour_rows(sim_run *run) {
    float centres[ESF_CLASSIC_MAX_NEURONS][SIM_COLUMNS];
    float places[SIM_SHOWN_ROWS][SIM_COLUMNS];
    uint32_t winners[SIM_SHOWN_ROWS];
    const size_t count = esf_min(run->row_count, SIM_SHOWN_ROWS);
    plot_mark *rows = run->rows + run->row_count - count;
    for (size_t i = 0; i < run->sphere_count; i++) {
        centres[i][0] = run->spheres[i].x;
        centres[i][1] = run->spheres[i].y;
    }
    for (size_t i = 0; i < count; i++) {
        places[i][0] = rows[i].x;
        places[i][1] = rows[i].y;
    }
    const bool found = esf_search(places[0], count, centres[0], run->sphere_count, SIM_COLUMNS,
                                  ESF_METRIC_EUCLIDEAN, &run->context,
                                  &(esf_matches){.winner = winners}) == ESF_OK;
    for (size_t i = 0; i < count; i++)
        rows[i].colour = found ? run->spheres[winners[i]].colour : ESF_NO_CLASS;
}

static void update_marks(sim_run *run) {
    int32_t colour_of_class[ESF_CLASSIC_MAX_NEURONS];
    choose_colours(run, colour_of_class);
    run->sphere_count = run->state->neuron_count;
    for (size_t i = 0; i < run->sphere_count; i++) {
        const esf_neuron *neuron = &run->state->neurons[i];
        run->numbers[i] = neuron->number;
        run->spheres[i] = sim_source_mark(run->source, neuron->centre);
        run->spheres[i].radius = (float)(neuron->radius / run->source->unit);
        run->spheres[i].colour = colour_of_class[neuron->class_index];
    }
    colour_rows(run);
}

esf_status sim_run_start(const sim_source *source, const esf_classic_parameters *parameters,
                         uint64_t seed, const esf_context *context, sim_run **run) {
    esf_classic *network;
    ESF_TRY(esf_classic_start(source->dataset, parameters, seed, context, &network));
    sim_run *made = calloc(1, sizeof *made);
    if (!made) {
        esf_classic_free(network);
        return ESF_FAIL(ESF_ERROR_MEMORY, "no memory for a training run");
    }
    made->source = source;
    made->context = (esf_context){.isa = context->isa, .threads = 1};
    made->network = network;
    made->state = esf_classic_watch(network);
    update_marks(made);
    *run = made;
    return ESF_OK;
}

void sim_run_free(sim_run *run) {
    if (run)
        esf_classic_free(run->network);
    free(run);
}

static void remember_row(sim_run *run) {
    if (run->row_count == ESF_COUNT_OF(run->rows)) {
        run->row_count = SIM_SHOWN_ROWS;
        memcpy(run->rows, run->rows + SIM_SHOWN_ROWS, SIM_SHOWN_ROWS * sizeof *run->rows);
    }
    run->rows[run->row_count++] = sim_source_mark(run->source, run->state->row);
}

static void remember_event(sim_run *run, sim_event event) {
    memmove(run->events + 1, run->events, (SIM_EVENTS - 1) * sizeof *run->events);
    run->events[0] = event;
    run->event_count = esf_min(run->event_count + 1, SIM_EVENTS);
}

static void extend_history(sim_run *run) {
    sim_history *history = &run->history;
    const esf_classic_state *state = run->state;
    const size_t point = (size_t)(log2((double)state->iteration) * SIM_POINTS_PER_DOUBLING);
    history->points = point + 1;
    if (state->winner == SIZE_MAX || state->born)
        return;
    history->counts[point]++;
    history->sums[point][SIM_STEP_CURVE] += state->step;
    history->sums[point][SIM_RADIUS_CURVE] +=
        state->neurons[state->winner].radius / run->source->unit;
}

esf_status sim_run_advance(sim_run *run, uint64_t iterations) {
    const esf_classic_state *state = run->state;
    esf_status status = ESF_OK;
    for (uint64_t done = 0; done < iterations; done++) {
        const uint64_t prunings = state->prunings;
        status = esf_classic_advance(run->network, 1);
        if (status != ESF_OK)
            break;
        remember_row(run);
        extend_history(run);
        if (state->born)
            remember_event(run, (sim_event){state->iteration, .born = state->births});
        if (state->prunings > prunings)
            remember_event(run,
                           (sim_event){state->iteration, .pruned = state->prunings - prunings});
    }
    update_marks(run);
    return status;
}

esf_status sim_run_regroup(sim_run *run, double distance) {
    ESF_TRY(esf_classic_regroup(run->network, distance));
    update_marks(run);
    return ESF_OK;
}

plot_moment sim_run_moment(const sim_run *run, size_t most_rows) {
    const size_t count = esf_min(esf_min(run->row_count, SIM_SHOWN_ROWS), most_rows);
    const size_t winner = run->state->winner;
    return (plot_moment){.rows = run->rows + run->row_count - count,
                         .row_count = count,
                         .spheres = run->spheres,
                         .sphere_count = run->sphere_count,
                         .winner = winner == SIZE_MAX ? NULL : &run->spheres[winner],
                         .newest_row = run->row_count ? &run->rows[run->row_count - 1] : NULL,
                         .iteration = run->state->iteration,
                         .classes = run->state->classes};
}
