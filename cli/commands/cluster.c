/* esfera cluster: the sphere network, in automatic or classic mode. */
#include "cli/command.h"
#include "cli/frame/classic_options.h"

enum {
    OWN_OPTIONS = 5
};

static esf_cluster_options automatic;
static esf_classic_options classic;
static bool classic_mode;
static const char *scene_file;

static cli_option options[OWN_OPTIONS + CLI_CLASSIC_OPTIONS + 1] = {
    {"classes", "K", "Give exactly this many classes", .count = &automatic.classes, .least = 1,
     .most = ESF_MAX_CLASSES},
    {"trials", "N", "Independent trials, which run in parallel", .count = &automatic.trials,
     .least = 1, .most = ESF_MAX_TRIALS},
    {"classic", NULL, "Learn by the classic rules; each option below implies it",
     .flag = &classic_mode},
    {"scene", "FILE", "Take classic mode's parameters from a scene file", .input = &scene_file},
    {"iterations", "N", "Rows shown to each classic trial", .count = &classic.iterations,
     .least = 1}};

static void defaults(void) {
    automatic = esf_cluster_defaults();
    classic = esf_classic_defaults();
    classic_mode = false;
    scene_file = NULL;
    cli_append_classic_options(options);
}

static esf_status prepare(cli_job *job) {
    const cli_arguments *arguments = &job->arguments;
    classic_mode = classic_mode || scene_file || cli_given(arguments, "iterations") ||
                   cli_classic_option_given(arguments);
    automatic.seed = classic.seed = cli_shared.seed;
    classic.classes = automatic.classes;
    if (cli_given(arguments, "trials"))
        classic.trials = automatic.trials;
    esf_scene scene;
    if (scene_file)
        ESF_TRY(esf_scene_load(scene_file, &scene, &classic.parameters));
    return cli_apply_classic_options(arguments, &classic.parameters);
}

static esf_status train(cli_job *job, esf_model **model) {
    return classic_mode ? esf_cluster_classic(job->dataset, &classic, &job->context, model)
                        : esf_cluster(job->dataset, &automatic, &job->context, model);
}

static esf_status advise(cli_job *job) {
    const double classes = esf_model_fact(job->model, "classes")->number;
    const double found =
        classic_mode ? esf_model_fact(job->model, "classes_found")->number : classes;
    if (automatic.classes)
        return ESF_OK;
    if (found > classes)
        cli_warn(
            "found %.0f classes, and joined the closest to make %.0f; --max-classes allows more",
            found, classes);
    else if (!classic_mode && classes == 1)
        cli_say("No gap or dip parts these rows; --classes K divides them all the same");
    return ESF_OK;
}

const cli_command cli_cluster_command = {
    .name = "cluster",
    .operands = "DATA",
    .summary = "Find the classes in a table, with a sphere network",
    .details = "Spheres grow until they cover the rows, and neighbouring spheres join into classes "
               "of any shape. The number of classes is found from the data. Each row gets a "
               "class, a confidence, and a flag for whether it lies inside a sphere.",
    .options = options,
    .shared = CLI_TRAINING,
    .splits = true,
    .defaults = defaults,
    .prepare = prepare,
    .train = train,
    .write = advise};
