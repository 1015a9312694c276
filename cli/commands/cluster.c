#include "cli/command.h"

static esf_cluster_options options;

static void defaults(void) {
    options = esf_cluster_defaults();
}

static esf_status train(cli_job *job, esf_model **model) {
    options.seed = cli_shared.seed;
    return esf_cluster(job->dataset, &options, &job->context, model);
}

const cli_command cli_cluster_command = {
    .name = "cluster",
    .operands = "DATA",
    .summary = "Find the classes in a table, with a sphere network",
    .details = "Spheres grow until they cover the rows, and neighbouring spheres join into classes "
               "of any shape. The number of classes is found from the data. Each row gets a "
               "class, a confidence, and a flag for whether it lies inside a sphere.",
    .options =
        (const cli_option[]){{"classes", "K", "Give exactly this many classes",
                              .count = &options.classes, .least = 1, .most = ESF_MAX_CLASSES},
                             {"trials", "N", "Independent trials, which run in parallel",
                              .count = &options.trials, .least = 1, .most = ESF_MAX_TRIALS},
                             {0}},
    .shared = CLI_TRAINING,
    .defaults = defaults,
    .train = train};
