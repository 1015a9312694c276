/* Each rule of classic mode, checked at every iteration from what the handle shows. */
#include "tests/support/harness.h"

#include <math.h>
#include <string.h>

enum {
    ROWS = 600, /* so that the sample of regions is the whole dataset */
    MOST = 30
};

static const double CLOSE = 1e-5;

typedef struct {
    float rows[ROWS][2];
    esf_dataset *dataset;
    esf_classic *network;
    const esf_classic_state *state;
    esf_classic_parameters parameters;
    double unit; /* the disc's radius in scaled units */
    /* Before the latest iteration. */
    size_t count;
    esf_neuron neurons[MOST];
    float centres[MOST][2];
} watched;

static watched *start(uint64_t seed, size_t classes, esf_classic_parameters parameters) {
    watched *run = TEST_NEW(watched, 1);
    esf_scene scene;
    REQUIRE_OK(esf_scene_random(seed, classes, &scene));
    REQUIRE_OK(esf_scene_sample(&scene, seed, 0, ROWS, run->rows[0], NULL));
    REQUIRE_OK(esf_dataset_from_floats(run->rows[0], ROWS, 2, ESF_SCALE_NONE, NULL, &run->dataset));
    REQUIRE_OK(esf_classic_start(run->dataset, &parameters, seed, NULL, &run->network));
    run->state = esf_classic_watch(run->network);
    run->parameters = parameters;
    run->unit = esf_dataset_scaling(run->dataset)->factor[0];
    return run;
}

static void finish(const watched *run) {
    esf_classic_free(run->network);
    esf_dataset_free(run->dataset);
}

static void step(watched *run) {
    run->count = run->state->neuron_count;
    REQUIRE(run->count <= MOST);
    for (size_t i = 0; i < run->count; i++) {
        run->neurons[i] = run->state->neurons[i];
        memcpy(run->centres[i], run->neurons[i].centre, sizeof run->centres[i]);
    }
    esf_classic_advance(run->network, 1);
}

static double distance(const float *a, const float *b) {
    return hypot((double)a[0] - b[0], (double)a[1] - b[1]);
}

static esf_classic_parameters defaults(void) {
    return esf_classic_defaults().parameters;
}

static void the_first_sphere_is_the_unit_disc(void) {
    watched *run = start(1, 3, defaults());
    const esf_scaling *scaling = esf_dataset_scaling(run->dataset);
    const esf_neuron *first = run->state->neurons;
    CU_ASSERT(run->state->neuron_count == 1 && run->state->classes == 1 && !run->state->row);
    CU_ASSERT_DOUBLE_EQUAL(first->radius / run->unit, 1, CLOSE);
    for (size_t j = 0; j < 2; j++)
        CU_ASSERT_DOUBLE_EQUAL(first->centre[j] / run->unit + scaling->offset[j], 0, CLOSE);
    finish(run);
}

static double rate(const esf_schedule *schedule, uint64_t wins) {
    return fmin(schedule->fast * pow(1 - 1 / schedule->fast_tau, (double)wins) +
                    schedule->slow * pow(1 - 1 / schedule->slow_tau, (double)wins),
                1);
}

static void expect_lesson(const watched *run, const esf_schedule *steps,
                          const esf_schedule *reducer) {
    const float *row = run->state->row;
    size_t nearest = 0;
    for (size_t i = 1; i < run->count; i++)
        if (distance(row, run->centres[i]) < distance(row, run->centres[nearest]))
            nearest = i;
    const esf_neuron *before = &run->neurons[nearest];
    const esf_neuron *winner = &run->state->neurons[run->state->winner];
    const bool outside = distance(row, run->centres[nearest]) > before->radius;
    REQUIRE(run->state->born == (outside && run->count < run->parameters.max_neurons));
    REQUIRE(run->state->neuron_count == run->count + run->state->born);
    if (run->state->born) {
        REQUIRE(distance(row, winner->centre) == 0);
        REQUIRE(winner->radius == fmaxf(before->radius, winner->minimum_radius));
        return;
    }
    REQUIRE(run->state->winner == nearest);
    for (size_t j = 0; j < 2; j++) {
        const double from = run->centres[nearest][j];
        REQUIRE(fabs(winner->centre[j] - from - rate(steps, before->wins) * (row[j] - from)) <
                CLOSE * run->unit);
    }
    const double shrunk = before->radius * (1 - rate(reducer, before->wins));
    REQUIRE(fabs(winner->radius - fmax(shrunk, winner->minimum_radius)) < CLOSE * run->unit);
}

static void births_steps_and_radii_follow_both_presets(void) {
    static const esf_schedule stated[][2] = {
        [ESF_SMALL_CLASSES] = {{0.9, 0.2, 20, 200}, {0.2, 0.01, 20, 200}},
        [ESF_LARGE_CLASSES] = {{0.8, 0.1, 10, 200}, {0.2, 0.02, 15, 200}}};
    for (esf_classic_preset preset = 0; preset <= ESF_LARGE_CLASSES; preset++) {
        esf_classic_parameters parameters = esf_classic_preset_parameters(preset);
        parameters.max_neurons = 20; /* so that the layer fills up */
        watched *run = start(2, 3, parameters);
        while (run->state->iteration < 3000) {
            step(run);
            if (run->state->iteration % 300 != 0)
                expect_lesson(run, &stated[preset][0], &stated[preset][1]);
        }
        CU_ASSERT(run->state->births >= parameters.max_neurons - 1);
        finish(run);
    }
}

static void a_minimum_radius_holds_eight_per_cent_of_the_sample(void) {
    watched *run = start(3, 4, defaults());
    float scratch[ROWS][2];
    const float *rows = esf_dataset_block(run->dataset, 0, ROWS, scratch[0]);
    while (run->state->iteration < 299) {
        step(run);
        /* The winner's moves toward that of the row's region, which a newborn takes as it is. */
        const size_t winner = run->state->winner;
        const double before = run->state->born ? 0 : run->neurons[winner].minimum_radius;
        const double moved = run->state->neurons[winner].minimum_radius - before;
        const double region = before + moved / (run->state->born ? 1 : run->state->step);
        size_t within = 0, well_within = 0;
        for (size_t i = 0; i < ROWS; i++) {
            within += distance(rows + 2 * i, run->state->row) <= region + CLOSE * run->unit;
            well_within += distance(rows + 2 * i, run->state->row) <= region - CLOSE * run->unit;
        }
        REQUIRE(within >= 1 + 48 && well_within <= 48);
    }
    finish(run);
}

static void pruning_comes_on_time_and_leaves_no_twins(void) {
    esf_classic_parameters parameters = defaults();
    parameters.coincidence = 1;
    watched *run = start(4, 5, parameters);
    while (run->state->iteration < 3000) {
        const uint64_t prunings = run->state->prunings;
        step(run);
        const esf_neuron *neurons = run->state->neurons;
        REQUIRE(run->state->neuron_count == 1 + run->state->births - run->state->prunings);
        if (run->state->iteration % 300 != 0) {
            REQUIRE(run->state->prunings == prunings);
            continue;
        }
        for (size_t i = 0; i < run->state->neuron_count; i++)
            for (size_t older = 0; older < i; older++)
                REQUIRE(distance(neurons[i].centre, neurons[older].centre) >
                        fminf(neurons[i].minimum_radius, neurons[older].minimum_radius));
    }
    CU_ASSERT(run->state->prunings > 5);
    finish(run);
}

/* The classes by the rule itself: each neuron takes the lowest label of those it is joined to. */
static size_t join_by_rule(const esf_classic_state *state, double joining, size_t *label) {
    const esf_neuron *neurons = state->neurons;
    for (size_t i = 0; i < state->neuron_count; i++)
        label[i] = i;
    for (size_t round = 0; round < state->neuron_count; round++)
        for (size_t i = 0; i < state->neuron_count; i++)
            for (size_t k = 0; k < state->neuron_count; k++)
                if (label[k] < label[i] && distance(neurons[i].centre, neurons[k].centre) <=
                                               joining * (neurons[i].radius + neurons[k].radius))
                    label[i] = label[k];
    size_t classes = 0;
    for (size_t i = 0; i < state->neuron_count; i++)
        classes += label[i] == i;
    return classes;
}

static void any_distance_regroups_without_retraining(void) {
    watched *run = start(5, 7, defaults());
    esf_classic_advance(run->network, 4000);
    const esf_classic_state *state = run->state;
    const float x = state->neurons[0].centre[0];
    for (int tenths = 40; tenths >= 0; tenths--) {
        size_t label[MOST];
        REQUIRE_OK(esf_classic_regroup(run->network, tenths / 10.0));
        const size_t found = join_by_rule(state, tenths / 10.0, label);
        CU_ASSERT(state->classes_found == found && state->classes == (found < 10 ? found : 10));
        /* Past ten, the classes are those of the smallest D that gives ten. */
        for (int more = 1; join_by_rule(state, tenths / 10.0 + (more - 1) / 2e3, label) > 10;)
            more++;
        for (size_t i = 0; i < state->neuron_count; i++)
            CU_ASSERT_EQUAL(state->neurons[i].class_index, state->neurons[label[i]].class_index);
    }
    CU_ASSERT(state->classes_found > 10 && state->iteration == 4000);
    CU_ASSERT_EQUAL(state->neurons[0].centre[0], x);
    EXPECT_ERROR(esf_classic_regroup(run->network, NAN), ESF_ERROR_ARGUMENT, "distance");
    finish(run);
}

static void an_epoch_shows_each_row_once_however_it_is_stepped(void) {
    watched *single = start(6, 3, defaults());
    watched *whole = start(6, 3, defaults());
    float shown[ROWS][2], scratch[ROWS][2], distance2[ROWS];
    uint32_t which[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        step(single);
        memcpy(shown[i], single->state->row, sizeof shown[i]);
    }
    REQUIRE_OK(esf_nearest(esf_dataset_block(single->dataset, 0, ROWS, scratch[0]), ROWS, shown[0],
                           ROWS, 2, which, distance2));
    size_t in_file_order = 0;
    for (size_t i = 0; i < ROWS; i++) {
        REQUIRE(sqrtf(distance2[i]) < CLOSE * single->unit);
        in_file_order += which[i] == i;
    }
    CU_ASSERT(in_file_order < 10);
    esf_classic_advance(whole->network, ROWS);
    REQUIRE(whole->state->neuron_count == single->state->neuron_count);
    for (size_t i = 0; i < whole->state->neuron_count; i++)
        CU_ASSERT(distance(whole->state->neurons[i].centre, single->state->neurons[i].centre) == 0);
    finish(single);
    finish(whole);
}

TEST_MAIN(TEST(the_first_sphere_is_the_unit_disc), TEST(births_steps_and_radii_follow_both_presets),
          TEST(a_minimum_radius_holds_eight_per_cent_of_the_sample),
          TEST(pruning_comes_on_time_and_leaves_no_twins),
          TEST(any_distance_regroups_without_retraining),
          TEST(an_epoch_shows_each_row_once_however_it_is_stepped))
