/* esfera cluster: the sphere network, in automatic or classic mode. */
#include "cli/command.h"

#include <string.h>

static esf_status advise(cli_job *job) {
    const bool classic_mode = strcmp(esf_model_fact(job->model, "mode")->text, "classic") == 0;
    const double classes = esf_model_fact(job->model, "classes")->number;
    const double found =
        classic_mode ? esf_model_fact(job->model, "classes_found")->number : classes;
    const esf_fact *verdict = esf_model_fact(job->model, "partition");
    if (verdict && strcmp(verdict->text, "unclear") == 0)
        cli_say("The data has no one clear partition: the trials agree only %.2f of 1, so another "
                "seed may give other classes",
                esf_model_fact(job->model, "trial_agreement")->number);
    if (esf_options_given(job->options, "classes"))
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
    .details =
        "Spheres grow until they cover the rows, and neighbouring spheres join into classes "
        "of any shape. The number of classes is found from the data. Each row gets a "
        "class, a confidence, a flag for whether it lies inside a sphere, and an outlier score.",
    .network = "sphere",
    .shared = CLI_TRAINING,
    .splits = true,
    .write = advise};
