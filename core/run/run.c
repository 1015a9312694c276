/* The steps of a run. */
#include "core/esfera/run.h"

#include "core/base/arena.h"
#include "core/base/error.h"

#include <string.h>

static const char *name_within(const esf_run *run, esf_known_column known) {
    return known.table == run->table ? esf_table_column_name(known.table, known.index) : NULL;
}

esf_status esf_run_scale(const esf_run *run, const esf_run_plan *plan, const esf_context *context,
                         esf_dataset **dataset) {
    ESF_REQUIRE(run, run->table, plan, dataset);
    const char *const known[] = {name_within(run, run->target), name_within(run, run->truth),
                                 run->name_column};
    esf_dataset_options options = plan->dataset;
    esf_arena arena = {0};
    const char **ignore = ESF_NEW(&arena, const char *, options.ignore_count + 3, 1);
    ESF_TRY(esf_arena_status(&arena));
    for (size_t i = 0; i < options.ignore_count; i++)
        ignore[i] = options.ignore[i];
    for (size_t i = 0; i < 3; i++)
        if (known[i])
            ignore[options.ignore_count++] = known[i];
    options.ignore = ignore;
    options.scaling = plan->scaling;
    options.weights = run->weights;
    const esf_status status = esf_dataset_from_table(run->table, &options, context, dataset);
    esf_arena_free(&arena);
    return status;
}

esf_status esf_run_train(const esf_run *run, esf_options *options, const esf_dataset *dataset,
                         const esf_context *context, esf_row_use *uses, esf_model **model) {
    ESF_REQUIRE(run, options, dataset, model);
    esf_run_plan plan;
    ESF_TRY(esf_options_plan(options, &plan));
    if (!plan.supervised || !run->target.table)
        return esf_train(options, dataset, NULL, context, model);
    esf_target *target = NULL;
    ESF_TRY(esf_target_from_table(run->target.table, run->target.index, plan.goal, &target));
    if (run->target.table != run->table && strcmp(target->name, "x1") == 0)
        target->name = NULL; /* a stand-in, which may also name a column of the data */
    esf_status status = uses ? esf_split_rows(dataset, target, &plan.training, uses) : ESF_OK;
    if (status == ESF_OK)
        status = esf_train(options, dataset, target, context, model);
    esf_target_free(target);
    return status;
}
