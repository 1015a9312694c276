#include "cli/pipeline/supervised.h"

static esf_status learn(const cli_job *job, const esf_target *target,
                        const esf_training_options *training, esf_model **model) {
    const esf_linear_options options = cli_linear_choices(job, training);
    return esf_perceptron(job->dataset, target, &options, &job->context, model);
}

static esf_status train(cli_job *job, esf_model **model) {
    return cli_supervise(job, learn, model);
}

const cli_command cli_perceptron_command = {
    .name = "perceptron",
    .operands = "DATA",
    .summary = "Learn classes with the Perceptron",
    .details = "One unit a class learns from its quantised output. Training ends at the first "
               "epoch without a mistake, which comes only if planes can part the classes.",
    .options = cli_linear_options,
    .shared = CLI_SUPERVISED,
    .defaults = cli_supervised_defaults,
    .train = train,
    .write = cli_supervised_write,
    .report = cli_supervised_report};
