#include "cli/command.h"

static esf_compete_options options;

static void defaults(void) {
    options = esf_compete_defaults();
}

static esf_status prepare(cli_job *job) {
    if (cli_given(&job->arguments, "rate") && options.mode != ESF_TRAIN_ONLINE)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--rate needs --mode online");
    job->trains_online = options.mode == ESF_TRAIN_ONLINE;
    if (options.metric != ESF_METRIC_DOT)
        return ESF_OK;
    if (cli_shared.scale != ESF_SCALE_AUTO && cli_shared.scale != ESF_SCALE_UNIT)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "--metric dot keeps rows at unit length, so it cannot go with --scale %s",
                        esf_scale_name(cli_shared.scale));
    cli_shared.scale = ESF_SCALE_UNIT;
    return ESF_OK;
}

static esf_status train(cli_job *job, esf_model **model) {
    options.seed = cli_shared.seed;
    return esf_compete(job->dataset, &options, &job->context, model);
}

const cli_command cli_compete_command = {
    .name = "compete",
    .operands = "DATA",
    .summary = "Share the rows among a given number of units",
    .details =
        "Trains a winner-take-all layer: each row belongs to its nearest unit, and only that "
        "unit learns from it. In batch mode this is k-means.",
    .options =
        (const cli_option[]){
            {"units", "N", "Units in the layer", 'k', .count = &options.units, .least = 1,
             .most = (double)ESF_MAX_UNITS, .required = true},
            {"metric", NULL, "The nearest unit wins, or the largest dot product at unit length",
             .choice = &options.metric, .choices = CLI_CHOICES("euclidean", "dot")},
            {"mode", NULL, "Move the units once an epoch, or after every row",
             .choice = &options.mode, .choices = CLI_CHOICES("batch", "online")},
            {"epochs", "N", "Passes over the rows; batch mode stops sooner once the units rest",
             .count = &options.epochs, .least = 1, .most = (double)ESF_MAX_EPOCHS},
            {"rate", "R", "Online: the first step's rate, which falls to a hundredth of that",
             .real = &options.rate, .above_least = true, .most = 1},
            {0}},
    .shared = CLI_TRAINING | CLI_RESUME,
    .splits = true,
    .defaults = defaults,
    .prepare = prepare,
    .train = train};
