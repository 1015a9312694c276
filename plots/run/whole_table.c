/* The report on a run: its known columns become the report's options. */
#include "core/base/error.h"

#include <esfera.h>

typedef struct {
    esf_dataset *dataset;
    esf_target *target, *truth;
} report_input;

static esf_status read_known(esf_known_column known, const esf_model *model, esf_target **target) {
    const esf_goal goal =
        esf_model_outputs(model) & ESF_OUTPUT_VALUE ? ESF_GOAL_REGRESS : ESF_GOAL_CLASSIFY;
    return known.table ? esf_target_from_table(known.table, known.index, goal, target) : ESF_OK;
}

static esf_status read_input(const esf_run *run, const esf_model *model, const esf_context *context,
                             report_input *input) {
    const esf_run_plan plan = {.scaling = esf_model_scaling(model)};
    ESF_TRY(esf_run_scale(run, &plan, context, &input->dataset));
    ESF_TRY(read_known(run->target, model, &input->target));
    return read_known(run->truth, model, &input->truth);
}

esf_status esf_run_report(const esf_run *run, const esf_model *model, const esf_row_use *uses,
                          const char *title, const esf_context *context, const char *path) {
    ESF_REQUIRE(run, model, path);
    report_input input = {0};
    esf_status status = read_input(run, model, context, &input);
    const esf_report_options options = {title, input.truth, input.target, uses,
                                        .name_column = run->name_column};
    if (status == ESF_OK)
        status = esf_report(model, input.dataset, &options, context, path);
    esf_target_free(input.truth);
    esf_target_free(input.target);
    esf_dataset_free(input.dataset);
    return status;
}
