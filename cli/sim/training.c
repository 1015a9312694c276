#include "cli/sim/training.h"

#include "cli/sim/picture.h"
#include "core/base/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const unsigned SPEEDS[] = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000};
static const double DISTANCE_STEPS_PER_UNIT = 20;
/* After a longer wait, as for a suspended process, training does not rush to catch up. */
static const double LONGEST_FRAME_SECONDS = 0.25;
/* Each row regroups every pair of neurons. With hundreds of them the pace gives way, so that keys
 * still answer at once. */
static const double MOST_PAIRS_PER_FRAME = 4e6;

unsigned sim_speed(const sim_state *sim) {
    return SPEEDS[sim->pace];
}

bool sim_is_running(const sim_state *sim) {
    return sim->screen == SIM_TRAINING && sim->running;
}

void sim_pass_time(sim_state *sim, double seconds) {
    if (!sim_is_running(sim))
        return;
    sim->rows_owed += fmin(seconds, LONGEST_FRAME_SECONDS) * sim_speed(sim);
    const double rows = floor(sim->rows_owed);
    sim->rows_owed -= rows;
    const double neurons = (double)sim->run->state->neuron_count;
    const double most_rows = ceil(MOST_PAIRS_PER_FRAME / (neurons * neurons));
    sim->running = sim_succeeded(sim, sim_run_advance(sim->run, (uint64_t)fmin(rows, most_rows)));
}

static void resume(sim_state *sim) {
    sim->screen = SIM_TRAINING;
    sim->running = true;
    sim->rows_owed = 0;
}

static void restart(sim_state *sim) {
    if (sim_succeeded(sim, sim_start_run(sim)))
        resume(sim);
}

static void restart_stopped(sim_state *sim) {
    restart(sim);
    sim->running = false;
}

void sim_train(sim_state *sim) {
    static const sim_menu offer = {
        "Training",
        .choices = {{"&Resume", "where it stopped", resume},
                    {"Re&start", "from one neuron", restart},
                    {"Ste&p", "restart, a row at a time", restart_stopped}},
        .enter = resume};
    if (!sim->run) {
        restart(sim);
        return;
    }
    sim_show_menu(sim, &offer);
    snprintf(sim->subject, sizeof sim->subject, "Left at iteration %" PRIu64,
             sim->run->state->iteration);
}

static void change_distance(sim_state *sim, double steps) {
    const double stepped = round(sim->parameters.distance * DISTANCE_STEPS_PER_UNIT) + steps;
    sim_succeeded(sim,
                  sim_set_parameter(sim, "distance", fmax(stepped, 0) / DISTANCE_STEPS_PER_UNIT));
}

static void write_picture(sim_state *sim) {
    char path[PATH_MAX];
    if (sim_succeeded(sim, sim_save_picture(sim, path)))
        sim_tell(sim, "Wrote %s", path);
}

void sim_press_in_training(sim_state *sim, int key) {
    switch (key) {
    case SIM_KEY_ESCAPE:
        sim_show_main_menu(sim);
        break;
    case 's':
        sim->running = false;
        break;
    case 'p':
        sim->running = false;
        sim_succeeded(sim, sim_run_advance(sim->run, 1));
        break;
    case '+':
    case '=':
    case SIM_KEY_UP:
        sim->pace += sim->pace + 1 < ESF_COUNT_OF(SPEEDS);
        break;
    case '-':
    case SIM_KEY_DOWN:
        sim->pace -= sim->pace > 0;
        break;
    case '<':
    case ',':
    case SIM_KEY_LEFT:
        change_distance(sim, -1);
        break;
    case '>':
    case '.':
    case SIM_KEY_RIGHT:
        change_distance(sim, 1);
        break;
    case 'z':
        sim->zoomed = !sim->zoomed;
        break;
    case 'w':
        write_picture(sim);
        break;
    default:
        sim->running = true;
    }
}
