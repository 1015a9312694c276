#include "cli/pipeline/supervised.h"

static size_t units;
static enum {
    COMPETE,
    SPHERE
} layer;

static void defaults(void) {
    cli_supervised_defaults();
    units = 0;
    layer = COMPETE;
}

static esf_status learn(const cli_job *job, const esf_target *target,
                        const esf_training_options *training, esf_model **model) {
    const esf_counterprop_options options = {*training, layer == SPHERE, units};
    return esf_counterprop(job->dataset, target, &options, &job->context, model);
}

static esf_status train(cli_job *job, esf_model **model) {
    return cli_supervise(job, learn, model);
}

const cli_command cli_counterprop_command = {
    .name = "counterprop",
    .operands = "DATA",
    .summary = "Learn classes or numbers by counterpropagation",
    .details = "A competitive or sphere layer covers the rows with units, and an output layer "
               "learns each unit's commonest class or mean value.",
    .options =
        (const cli_option[]){{"layer", NULL, "The first layer; a sphere layer sets its own size",
                              .choice = &layer, .choices = CLI_CHOICES("compete", "sphere")},
                             {"units", "N",
                              "Competitive units; by default four times the root of the rows", 'k',
                              .count = &units, .least = 1, .most = ESF_MAX_UNITS},
                             {"hidden", "N", "The same as --units", .count = &units, .least = 1,
                              .most = ESF_MAX_UNITS},
                             CLI_SUPERVISED_OPTIONS,
                             {0}},
    .shared = CLI_SUPERVISED,
    .defaults = defaults,
    .train = train,
    .write = cli_supervised_write,
    .report = cli_supervised_report};
