#include "cli/pipeline/input.h"

#include "cli/pipeline/team.h"
#include "cli/pipeline/twins.h"

#include <string.h>
#include <unistd.h>

static esf_status find_labels(cli_job *job, const char *option, const char *value, esf_table **file,
                              cli_column *column) {
    if (!value)
        return ESF_OK;
    if (esf_table_find_column(job->table, value, &column->index) == ESF_OK) {
        column->table = job->table;
        column->name = esf_table_column_name(job->table, column->index);
        return ESF_OK;
    }
    if (!cli_leads(job)) /* which alone scores */
        return ESF_OK;
    if (strcmp(value, "-") != 0 && access(value, F_OK) != 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "--%s %s is neither a file nor a column: %s", option,
                        value, esf_last_error());
    const esf_read_options reading = {.encoding = job->plan.reading.encoding,
                                      .decimal = job->plan.reading.decimal,
                                      .missing = job->plan.reading.missing};
    ESF_TRY(
        esf_table_read_labels(value, esf_table_rows(job->table), &reading, &job->context, file));
    *column = (cli_column){*file, 0, basename(value)};
    return ESF_OK;
}

static esf_status fit_dataset(cli_job *job) {
    esf_dataset_options options = job->plan.dataset;
    cli_texts ignore = {0};
    for (size_t i = 0; i < options.ignore_count; i++)
        cli_append(&job->arena, &ignore, options.ignore[i]);
    if (job->target.table == job->table)
        cli_append(&job->arena, &ignore, job->target.name);
    if (job->truth.table == job->table)
        cli_append(&job->arena, &ignore, job->truth.name);
    if (job->row_name_column)
        cli_append(&job->arena, &ignore, job->row_name_column);
    ESF_TRY(esf_arena_status(&job->arena));
    options.ignore = ignore.items;
    options.ignore_count = ignore.length;
    return esf_dataset_from_table(job->table, &options, &job->context, &job->dataset);
}

esf_status cli_make_dataset(cli_job *job) {
    ESF_TRY(find_labels(job, "target", cli_shared.target, &job->target_file, &job->target));
    ESF_TRY(find_labels(job, "truth", cli_shared.truth, &job->truth_file, &job->truth));
    cli_enter_phase(job, CLI_PHASE_SCALE);
    esf_context context = job->context;
    if (job->rows > 0)
        context.progress = NULL; /* a later batch would interrupt the labelling's progress */
    ESF_TRY(job->plan.scaling ? esf_dataset_from_table_scaled(job->table, job->plan.scaling,
                                                              &context, &job->dataset)
                              : fit_dataset(job));
    job->rows += esf_dataset_rows(job->dataset);
    job->incomplete_rows += esf_dataset_incomplete_rows(job->dataset);
    job->empty_rows += esf_dataset_empty_rows(job->dataset);
    return ESF_OK;
}

static bool is_column(const cli_job *job, const cli_column *column, const char *name) {
    return column->table == job->table && strcmp(column->name, name) == 0;
}

const char *cli_left_out_reason(const cli_job *job, const esf_left_out *column) {
    return is_column(job, &job->target, column->name)  ? "the target"
           : is_column(job, &job->truth, column->name) ? "the truth"
                                                       : column->reason;
}

/* A line for each reason. */
static void describe_left_out(cli_job *job) {
    const esf_left_out *columns;
    const size_t count = esf_dataset_left_out(job->dataset, &columns);
    cli_texts reasons = {0};
    for (size_t i = 0; i < count; i++)
        if (!cli_contains(&reasons, cli_left_out_reason(job, &columns[i])))
            cli_append(&job->arena, &reasons, cli_left_out_reason(job, &columns[i]));
    for (size_t reason = 0; reason < reasons.length; reason++) {
        cli_texts names = {0};
        for (size_t i = 0; i < count; i++)
            if (strcmp(cli_left_out_reason(job, &columns[i]), reasons.items[reason]) == 0)
                cli_append(&job->arena, &names, columns[i].name);
        cli_say("Left out (%s): %s", reasons.items[reason],
                cli_list(&job->arena, names.items, names.length));
    }
}

void cli_describe_table(cli_job *job) {
    const esf_scaling *scaling = esf_dataset_scaling(job->dataset);
    cli_say("Using %s: %s", cli_amount(&job->arena, scaling->columns, "column"),
            cli_list(&job->arena, scaling->names, scaling->columns));
    describe_left_out(job);
    const char *reason = job->plan.scaling ? "the model's" : esf_dataset_scale_reason(job->dataset);
    if (!reason)
        reason =
            esf_options_given(job->options, "scale") ? "as asked" : "as the other options imply";
    cli_say("Scaling: %s (%s)", esf_scale_name(scaling->scale), reason);
}

void cli_describe_incomplete_rows(cli_job *job) {
    if (job->incomplete_rows > job->empty_rows)
        cli_say("Missing cells in %s: labelled from the cells that are there",
                cli_amount(&job->arena, job->incomplete_rows - job->empty_rows, "row"));
    if (job->empty_rows > 0)
        cli_say("All cells missing in %s: left without a label",
                cli_amount(&job->arena, job->empty_rows, "row"));
}

esf_status cli_load_data(cli_job *job, const char *path) {
    cli_enter_phase(job, CLI_PHASE_READ);
    job->data_path = path;
    ESF_TRY(esf_table_read(path, &job->plan.reading, &job->context, &job->table));
    cli_say("Read %s from %s (%s)", cli_amount(&job->arena, esf_table_rows(job->table), "row"),
            path, esf_table_description(job->table));
    if (job->context.team && !esf_table_is_mapped(job->table))
        cli_say("Every rank has read all of it; of a plain .npy file each reads only its share");
    ESF_TRY(cli_make_dataset(job));
    cli_describe_table(job);
    cli_describe_incomplete_rows(job);
    ESF_TRY(cli_warn_of_twin_labels(job, &job->target));
    return cli_warn_of_twin_labels(job, &job->truth);
}
