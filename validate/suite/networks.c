/* Whole networks on the reference and on the fast kernels. */
#include "core/base/numbers.h"
#include "validate/registry.h"
#include "validate/suite/compare.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    esf_status status;
    char message[ESF_MESSAGE_BYTES];
    esf_assessment assessment;
    double seconds;
} side;

/* Whatever the network has to say of the data is part of its result; only these stop the suite. */
static esf_status run_side(const esf_workload *workload, const esf_problem *problem,
                           const esf_context *context, side *run) {
    run->status = esf_workload_run(workload, problem, context, &run->assessment, &run->seconds);
    snprintf(run->message, sizeof run->message, "%s", run->status ? esf_last_error() : "");
    return run->status == ESF_ERROR_CANCELLED || run->status == ESF_ERROR_MEMORY ? run->status
                                                                                 : ESF_OK;
}

static json_t *side_json(const side *run) {
    if (run->status != ESF_OK)
        return json_pack("{s:o}", "message", esf_json_any_text(run->message));
    const esf_assessment *found = &run->assessment;
    return json_pack("{s:o, s:f, s:I, s:s, s:o, s:o, s:o, s:o, s:o}", "digest",
                     esf_json_digest(found->digest), "seconds", run->seconds, "classes",
                     (json_int_t)found->classes, "quality_name", found->quality_name, "quality",
                     esf_json_number(found->quality), "ari",
                     esf_json_number(found->adjusted_rand_index), "nmi",
                     esf_json_number(found->normalised_mutual_information), "quantisation_error",
                     esf_json_number(found->quantisation_error), "silhouette",
                     esf_json_number(found->silhouette));
}

static const char *result_of(const side *fast, const side *reference) {
    if (fast->status != reference->status || strcmp(fast->message, reference->message) != 0)
        return ESF_FAILED;
    if (fast->status != ESF_OK)
        return ESF_SKIPPED;
    return fast->assessment.digest == reference->assessment.digest ? ESF_SAME : ESF_FAILED;
}

/* `fast` is the run on several threads if that differs, and else the run on one, whose time can be
 * set against the reference's however busy the machine is. */
static esf_status run_both(const esf_suite *suite, const esf_workload *workload,
                           const esf_problem *problem, side *fast, side *reference) {
    esf_context context = suite->context;
    context.threads = esf_suite_threads(suite);
    ESF_TRY(run_side(workload, problem, &context, fast));
    context.threads = 1;
    context.isa = ESF_ISA_SCALAR;
    ESF_TRY(run_side(workload, problem, &context, reference));
    if (strcmp(result_of(fast, reference), ESF_SAME) != 0)
        return ESF_OK;
    context.isa = suite->context.isa;
    return run_side(workload, problem, &context, fast);
}

esf_status esf_compare_network(const esf_suite *suite, const esf_workload *workload,
                               const esf_problem *problem, bool with_reference, json_t **record) {
    side fast = {0};
    side reference = {0};
    ESF_TRY(with_reference ? run_both(suite, workload, problem, &fast, &reference)
                           : run_side(workload, problem, &suite->context, &fast));
    const char *result = with_reference          ? result_of(&fast, &reference)
                         : fast.status == ESF_OK ? ESF_SCORED
                                                 : ESF_SKIPPED;
    json_t *made =
        json_pack("{s:o, s:s, s:I, s:I}", "name", esf_json_any_text(workload->name), "result",
                  result, "rows", (json_int_t)esf_dataset_rows(problem->dataset), "columns",
                  (json_int_t)esf_dataset_columns(problem->dataset));
    if (json_object_update_new(made, side_json(&fast)) != 0) {
        json_decref(made);
        made = NULL;
    }
    *record = with_reference ? esf_json_set(made, "reference", side_json(&reference)) : made;
    return *record ? ESF_OK : ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
}

/* A workload has no excuse for refusing its own data. */
static esf_status compare_on_own_data(const esf_suite *suite, const esf_workload *workload,
                                      json_t **record) {
    esf_generated data;
    esf_status status = esf_workload_generate(workload, ESF_SIZE_MEDIUM, suite->seed, NULL, &data);
    if (status == ESF_OK)
        status = esf_compare_network(suite, workload, &data.problem, !suite->quality_only, record);
    esf_generated_free(&data);
    if (status == ESF_OK && esf_record_is(*record, "result", ESF_SKIPPED))
        *record = esf_json_set(*record, "result", json_string(ESF_FAILED));
    return status;
}

static esf_status compare_on_given(const esf_suite *suite, const esf_workload *workload,
                                   esf_problem problem, json_t **record) {
    if (workload->supervised && !problem.truth) {
        *record = json_pack("{s:s, s:s, s:s}", "name", workload->name, "result", ESF_SKIPPED,
                            "message", "it needs labels: give --truth");
        return ESF_OK;
    }
    problem.k = esf_min(workload->shapes[ESF_SIZE_MEDIUM].k, esf_dataset_rows(problem.dataset));
    problem.seed = suite->seed;
    problem.variant = workload->variant;
    return esf_compare_network(suite, workload, &problem, !suite->quality_only, record);
}

esf_status esf_suite_networks(const esf_suite *suite, const esf_problem *given, json_t *records) {
    const esf_workload *workload = NULL;
    for (size_t i = 0; (workload = esf_workload_at(i)); i++) {
        if (!esf_suite_wants(suite, workload->name))
            continue;
        json_t *record = NULL;
        ESF_TRY(given ? compare_on_given(suite, workload, *given, &record)
                      : compare_on_own_data(suite, workload, &record));
        ESF_TRY(esf_add_record(records, record));
    }
    return ESF_OK;
}
