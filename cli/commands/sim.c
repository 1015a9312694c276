/* esfera sim: classic mode, live in the terminal or filmed. */
#include "cli/command.h"
#include "cli/frame/classic_options.h"
#include "cli/frame/progress.h"
#include "cli/frame/signals.h"
#include "cli/sim/picture.h"
#include "cli/sim/terminal.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    OWN_OPTIONS = 3,
    FILMED_ITERATIONS = 3000,
    MOST_FILMED_ITERATIONS = 1000000
};

static const char *film;
static size_t iterations;
static bool plain;

static cli_option options[OWN_OPTIONS + CLI_CLASSIC_OPTIONS + 1] = {
    {"plain", NULL, "Use neither colour nor UTF-8", .flag = &plain},
    {"record", "FILE", "Film a run as an animated GIF, without a terminal", .output = &film},
    {"iterations", "N", "How long a filmed run is", .count = &iterations, .least = 1,
     .most = MOST_FILMED_ITERATIONS}};

static void defaults(void) {
    film = NULL;
    iterations = FILMED_ITERATIONS;
    plain = false;
    cli_append_classic_options(options);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static esf_status check_usage(cli_job *job) {
    if (!film && cli_given(&job->arguments, "iterations"))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--iterations goes with --record");
    /* So that a forgotten name cannot make the data file the film. */
    if (film && !has_extension(film, ".gif"))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--record needs a name that ends in .gif, not '%s'",
                        film);
    return film ? ESF_OK : sim_require_terminal();
}

/* Scenes may be saved under any name. Only a regular file can be read twice. */
static bool is_scene(const char *path) {
    struct stat file;
    esf_scene scene;
    return has_extension(path, ".json") || (stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
                                            esf_scene_load(path, &scene, NULL) == ESF_OK);
}

static esf_status read_input(cli_job *job, esf_scene *scene, sim_options *wanted) {
    if (job->arguments.operands.length == 0)
        return ESF_OK;
    wanted->name = job->arguments.operands.items[0];
    if (is_scene(wanted->name)) {
        wanted->scene = scene;
        return esf_scene_load(wanted->name, scene, &wanted->parameters);
    }
    ESF_TRY(cli_load_data(job, wanted->name));
    cli_clear_progress();
    wanted->data = job->dataset;
    return ESF_OK;
}

static esf_status record(sim_state *sim) {
    ESF_TRY(sim_record(sim, iterations, film));
    const esf_classic_state *state = sim->run->state;
    cli_say("Wrote %s: iterations %zu, neurons %zu, classes %zu", film, iterations,
            state->neuron_count, state->classes);
    return ESF_OK;
}

static esf_status run(cli_job *job) {
    /* No progress callback: the screen belongs to curses. */
    sim_options wanted = {.seed = cli_shared.seed,
                          .context = {.isa = job->context.isa, .threads = 1},
                          .parameters = esf_classic_preset_parameters(ESF_SMALL_CLASSES)};
    esf_scene scene;
    ESF_TRY(check_usage(job));
    ESF_TRY(read_input(job, &scene, &wanted));
    ESF_TRY(cli_apply_classic_options(&job->arguments, &wanted.parameters));
    sim_state sim;
    esf_status status = sim_open(&sim, &wanted);
    if (status == ESF_OK)
        status = film ? record(&sim) : sim_interact(&sim, plain);
    if (status == ESF_OK && sim.message[0])
        cli_say("%s", sim.message);
    sim_close(&sim);
    /* Not the usual "no results were written": the user may have saved things on the way. */
    if (cli_stop_signal())
        cli_obey_stop_signal();
    return status;
}

const cli_command cli_sim_command = {
    .name = "sim",
    .operands = "[FILE]",
    .summary = "Watch the sphere network learn, in the terminal",
    .details = "FILE is a scene or a data file of two columns. Without one, press T to "
               "train on a random scene. A highlighted letter chooses.",
    .options = options,
    .shared = CLI_SEED | CLI_MACHINE | CLI_COLUMNS | CLI_READING,
    .defaults = defaults,
    .run = run};
