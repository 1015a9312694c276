#include "cli/command.h"
#include "cli/pipeline/pipeline.h"

typedef struct {
    size_t classes; /* 0 for the model's own */
} prediction;

static prediction asked_level;

static const esf_option options[] = {
    {"classes", "K", "Cut a sphere model's tree into this many classes",
     ESF_FIELD(prediction, classes), .least = 1, .most = ESF_MAX_CLASSES},
    {0}};

static esf_status cut_classes(cli_job *job) {
    esf_model *saved = job->model;
    const esf_status status =
        esf_cut_classes(saved, asked_level.classes, &job->context, &job->model);
    esf_model_free(saved);
    return status;
}

static esf_status check_transform(esf_transform asked, const esf_scaling *scaling) {
    esf_transform saved = ESF_TRANSFORM_NONE;
    for (size_t j = 0; scaling->features && j < scaling->columns; j++)
        if (scaling->features[j].transform > ESF_TRANSFORM_NONE)
            saved = scaling->features[j].transform;
    if (asked != ESF_TRANSFORM_AUTO && asked != saved)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "--transform %s does not suit the model, whose transform is %s",
                        esf_transform_name(asked), esf_transform_name(saved));
    return ESF_OK;
}

/* A script may repeat the options of the training, but they cannot change what the model reads. */
static esf_status check_options(const esf_dataset_options *asked, const esf_scaling *scaling) {
    if (asked->scale != ESF_SCALE_AUTO && asked->scale != scaling->scale)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "--scale %s does not suit the model, whose scale is %s",
                        esf_scale_name(asked->scale), esf_scale_name(scaling->scale));
    const esf_texts ignore = {asked->ignore_count, (const char **)asked->ignore};
    const esf_texts columns = {asked->column_count, (const char **)asked->columns};
    const esf_texts categorical = {asked->categorical_count, (const char **)asked->categorical};
    for (size_t j = 0; j < scaling->columns; j++) {
        const char *name = scaling->features ? scaling->features[j].column : scaling->names[j];
        const bool ignored = esf_contains(&ignore, name);
        if (ignored || (columns.length > 0 && !esf_contains(&columns, name) &&
                        !esf_contains(&categorical, name)))
            return ESF_FAIL(ESF_ERROR_ARGUMENT, "--%s leaves out '%s', which the model needs",
                            ignored ? "ignore" : "columns", name);
    }
    return check_transform(asked->transform, scaling);
}

static esf_status run(cli_job *job) {
    ESF_TRY(esf_model_load(job->operands.items[0], &job->model));
    ESF_TRY(check_options(&job->plan.dataset, esf_model_scaling(job->model)));
    if (asked_level.classes > 0)
        ESF_TRY(cut_classes(job));
    job->plan.dataset.weight_column = NULL; /* fresh rows need not have it */
    return cli_run_prediction(job, (esf_texts){job->operands.length - 1, job->operands.items + 1});
}

const cli_command cli_predict_command = {
    .name = "predict",
    .operands = "MODEL DATA",
    .summary = "Label fresh rows with a saved model",
    .details = "The model's columns are found in DATA by name, and read, transformed and scaled as "
               "they were in training. "
               "So --columns, --ignore, --transform and --scale may only agree with the model.",
    .options = options,
    .fields = &asked_level,
    .shared = CLI_TRAINING,
    .several_files = true,
    .splits = true,
    .run = run};
