#include "cli/pipeline/pipeline.h"

#include "cli/pipeline/checkpoint.h"
#include "cli/pipeline/findings.h"
#include "cli/pipeline/folder.h"
#include "cli/pipeline/input.h"
#include "cli/pipeline/labelling.h"
#include "cli/pipeline/supervised.h"
#include "cli/pipeline/team.h"

#include <string.h>
#include <unistd.h>

static esf_status write_model(const void *model, FILE *stream) {
    return esf_model_write(model, stream);
}

static esf_status write_codes(const void *model, FILE *stream) {
    return esf_codes_write(model, stream);
}

/* Puts the next batch in the last one's place, unless there is none. */
static esf_status read_batch(cli_job *job, esf_reader *reader, bool *found) {
    cli_enter_phase(job, CLI_PHASE_READ);
    esf_table *batch = NULL;
    ESF_TRY(esf_reader_next(reader, &batch));
    *found = batch != NULL;
    if (!batch)
        return ESF_OK;
    esf_dataset_free(job->dataset);
    esf_table_free(job->table);
    job->dataset = NULL;
    job->table = batch;
    return ESF_OK;
}

static esf_status write_labels(const void *subject, FILE *stream) {
    cli_labelling *labelling = *(cli_labelling *const *)subject;
    for (bool found = true; found;) {
        ESF_TRY(cli_label_dataset(labelling, stream));
        found = false;
        if (labelling->reader)
            ESF_TRY(read_batch(labelling->job, labelling->reader, &found));
        if (found)
            ESF_TRY(cli_make_dataset(labelling->job));
    }
    return ESF_OK;
}

static esf_status write_results(cli_labelling *labelling) {
    cli_job *job = labelling->job;
    ESF_TRY(cli_write_file(job, CLI_LABELS_FILE, write_labels, &labelling));
    cli_leave_team(job);
    if (labelling->reader) {
        cli_say("Read %s", cli_amount(&job->arena, job->rows, "row"));
        cli_describe_findings(job);
    }
    ESF_TRY(cli_score_labels(labelling));
    cli_enter_phase(job, CLI_PHASE_WRITE);
    if (job->plan.supervised)
        ESF_TRY(cli_supervised_write(job));
    if (job->command->write)
        ESF_TRY(job->command->write(job));
    ESF_TRY(cli_report_labels(labelling));
    return cli_finish_output(job);
}

static esf_status label_and_finish(cli_job *job, esf_reader *reader) {
    ESF_TRY(cli_require_same_model(job));
    cli_labelling labelling = {.job = job, .reader = reader};
    const esf_status status =
        cli_leads(job) ? write_results(&labelling) : cli_label_dataset(&labelling, NULL);
    cli_labelling_free(&labelling);
    return status;
}

static esf_status open_results(cli_job *job, const char *path) {
    if (!cli_leads(job))
        return ESF_OK;
    ESF_TRY(cli_open_output(job, path));
    ESF_TRY(cli_folder_reserve(job->folder, CLI_LABELS_FILE));
    if (!job->command->network)
        return ESF_OK;
    ESF_TRY(cli_folder_reserve(job->folder, CLI_CODES_FILE));
    ESF_TRY(cli_folder_reserve(job->folder, CLI_MODEL_FILE));
    return job->command->shared & CLI_RESUME ? cli_open_checkpoints(job) : ESF_OK;
}

static esf_status save_model(cli_job *job) {
    cli_enter_phase(job, CLI_PHASE_WRITE);
    ESF_TRY(cli_write_file(job, CLI_MODEL_FILE, write_model, job->model));
    if (esf_model_tensor(job->model, "codes"))
        ESF_TRY(cli_write_file(job, CLI_CODES_FILE, write_codes, job->model));
    return ESF_OK;
}

esf_status cli_run_training(cli_job *job) {
    const char *path = job->operands.items[0];
    ESF_TRY(open_results(job, path));
    ESF_TRY(cli_load_data(job, path));
    cli_enter_phase(job, CLI_PHASE_TRAIN);
    ESF_TRY(job->plan.supervised
                ? cli_supervise(job)
                : esf_train(job->options, job->dataset, NULL, &job->context, &job->model));
    if (cli_leads(job))
        ESF_TRY(save_model(job));
    return label_and_finish(job, NULL);
}

static esf_status stream_prediction(cli_job *job, esf_reader *reader) {
    bool found;
    ESF_TRY(read_batch(job, reader, &found));
    /* Parsing is most of the work, and every rank would have to do all of it. */
    if (job->context.team && !esf_table_is_mapped(job->table) &&
        !cli_go_on_alone(job, "labelling a text or gzipped file"))
        return ESF_OK;
    ESF_TRY(cli_make_dataset(job));
    cli_say("Reading %s (%s)", job->data_path, esf_table_description(job->table));
    cli_describe_table(job);
    return label_and_finish(job, reader);
}

/* A file of labels is matched with the rows by their number, so those must all be there. */
static bool truth_may_be_file(void) {
    return cli_shared.truth &&
           (strcmp(cli_shared.truth, "-") == 0 || access(cli_shared.truth, F_OK) == 0);
}

esf_status cli_run_prediction(cli_job *job, const char *path) {
    job->plan.scaling = esf_model_scaling(job->model);
    job->data_path = path;
    ESF_TRY(open_results(job, path));
    if (truth_may_be_file()) {
        ESF_TRY(cli_load_data(job, path));
        return label_and_finish(job, NULL);
    }
    ESF_TRY(cli_plan_reading(job));
    esf_reader *reader = NULL;
    ESF_TRY(esf_reader_open(path, &job->plan.reading, &job->context, &reader));
    const esf_status status = stream_prediction(job, reader);
    esf_reader_close(reader);
    return status;
}
