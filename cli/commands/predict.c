#include "cli/command.h"
#include "cli/pipeline/pipeline.h"

static esf_status run(cli_job *job) {
    ESF_TRY(esf_model_load(job->arguments.operands.items[0], &job->model));
    return cli_run_prediction(job, job->arguments.operands.items[1]);
}

const cli_command cli_predict_command = {
    .name = "predict",
    .operands = "MODEL DATA",
    .summary = "Label fresh rows with a saved model",
    .details =
        "The model's columns are found in DATA by name, and scaled as they were in training.",
    .shared = CLI_TRAINING & ~CLI_COLUMNS,
    .splits = true,
    .run = run};
