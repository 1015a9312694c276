#include "cli/pipeline/supervised.h"

static esf_mlp_options options;
static cli_counts hidden;

static void defaults(void) {
    cli_supervised_defaults();
    options = esf_mlp_defaults();
    options.decay = 0;
    hidden = (cli_counts){1, {options.hidden[0]}};
}

static esf_status prepare(cli_job *job) {
    _Static_assert(CLI_MAX_COUNTS <= ESF_MAX_HIDDEN_LAYERS, "every list of layers must fit");
    for (size_t layer = 0; layer < hidden.length; layer++) {
        if (hidden.items[layer] == 0 && hidden.length > 1)
            return ESF_FAIL(ESF_ERROR_ARGUMENT, "--hidden: a layer needs at least one unit");
        options.hidden[layer] = hidden.items[layer];
    }
    if (!cli_given(&job->arguments, "decay"))
        options.decay = ESF_DECAY_AUTO;
    return ESF_OK;
}

static esf_status learn(const cli_job *job, const esf_target *target,
                        const esf_training_options *training, esf_model **model) {
    options.training = *training;
    return esf_mlp(job->dataset, target, &options, &job->context, model);
}

static esf_status train(cli_job *job, esf_model **model) {
    return cli_supervise(job, learn, model);
}

const cli_command cli_mlp_command = {
    .name = "mlp",
    .operands = "DATA",
    .summary = "Learn classes or numbers with a multilayer perceptron",
    .details = "Layers of tanh units and a linear output learn by error back-propagation, in "
               "mini-batches with Adam or, with --batch 1, after every row.",
    .options =
        (const cli_option[]){
            {"hidden", "N,N...", "Units in each hidden layer; 0 for no such layer",
             .counts = &hidden, .most = ESF_MAX_HIDDEN_UNITS},
            CLI_SUPERVISED_OPTIONS,
            {"batch", "N", "Rows for each update; by default 24 to 288", .count = &options.batch,
             .least = 1},
            {"optimiser", NULL, "How to step; auto is plain for --batch 1, else adam",
             .choice = &options.optimiser,
             .choices = CLI_CHOICES("auto", "plain", "momentum", "adam")},
            {"rate", "R", "Learning rate; by default it suits the optimiser and the layers",
             .real = &cli_supervised.training.rate, .above_least = true},
            CLI_SCHEDULE_OPTIONS,
            {"decay", "D", "Weight decay; by default it follows the noise in the data",
             .real = &options.decay, .most = 1},
            {"tolerance", "T",
             "Learn nothing from a row whose class has a probability within T of 1",
             .real = &options.tolerance, .most = 0.4},
            {0}},
    .prepare = prepare,
    .shared = CLI_SUPERVISED,
    .defaults = defaults,
    .train = train,
    .write = cli_supervised_write,
    .report = cli_supervised_report};
