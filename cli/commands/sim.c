/* esfera sim: classic mode, live in the terminal or filmed. */
#include "cli/command.h"
#include "cli/frame/progress.h"
#include "cli/frame/signals.h"
#include "cli/sim/picture.h"
#include "cli/sim/terminal.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    const char *film;
    size_t iterations;
    bool plain;
} showing;

static showing show;

static const esf_option options[] = {
    {"plain", NULL, "Use neither colour nor UTF-8", ESF_FIELD(showing, plain)},
    {"record", "FILE", "Film a run as an animated GIF, without a terminal",
     ESF_FIELD(showing, film), .writes_file = true},
    {"iterations", "N", "How long a filmed run is", ESF_FIELD(showing, iterations), .initial = 3000,
     .least = 1, .most = 1e6},
    {0}};

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static esf_status check_usage(cli_job *job) {
    if (!show.film && esf_options_given(job->options, "iterations"))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--iterations goes with --record");
    /* So that a forgotten name cannot make the data file the film. */
    if (show.film && !has_extension(show.film, ".gif"))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--record needs a name that ends in .gif, not '%s'",
                        show.film);
    return show.film ? ESF_OK : sim_require_terminal();
}

/* Scenes may be saved under any name. Only a regular file can be read twice. */
static bool is_scene(const char *path) {
    struct stat file;
    esf_scene scene;
    return has_extension(path, ".json") || (stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
                                            esf_scene_load(path, &scene, NULL) == ESF_OK);
}

static esf_status read_input(cli_job *job, esf_scene *scene, sim_options *wanted) {
    if (job->operands.length == 0)
        return ESF_OK;
    wanted->name = job->operands.items[0];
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
    ESF_TRY(sim_record(sim, show.iterations, show.film));
    const esf_classic_state *state = sim->run->state;
    cli_say("Wrote %s: iterations %zu, neurons %zu, classes %zu", show.film, show.iterations,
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
    esf_classic_parameters_apply(job->options, &wanted.parameters);
    sim_state sim;
    esf_status status = sim_open(&sim, &wanted);
    if (status == ESF_OK)
        status = show.film ? record(&sim) : sim_interact(&sim, show.plain);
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
    .more_options = esf_classic_parameter_table,
    .shared = CLI_SEED | CLI_MACHINE | CLI_COLUMNS | CLI_READING,
    .fields = &show,
    .run = run};
