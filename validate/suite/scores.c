/* The sphere network against known labels. */
#include "validate/suite/compare.h"

/* A workload with settings of its own, which its problem carries along. */
typedef struct {
    esf_problem problem; /* k is the number of classes, or 0 */
    const esf_classic_parameters *classic;
} sphere_problem;

static esf_status train(const esf_problem *problem, const esf_context *context, esf_model **model) {
    const esf_classic_parameters *classic = ((const sphere_problem *)problem)->classic;
    if (classic) {
        esf_classic_options options = esf_classic_defaults();
        options.seed = problem->seed;
        options.classes = problem->k;
        options.parameters = *classic;
        return esf_cluster_classic(problem->dataset, &options, context, model);
    }
    esf_cluster_options options = esf_cluster_defaults();
    options.seed = problem->seed;
    options.classes = problem->k;
    return esf_cluster(problem->dataset, &options, context, model);
}

static esf_status score_labelling(const esf_suite *suite, const esf_labelled_set *set, size_t index,
                                  bool with_reference, json_t **record) {
    const esf_categories *truth = &set->labellings[index];
    const esf_workload workload = {.name = set->name, .train = train};
    const sphere_problem task = {{.dataset = set->dataset,
                                  .truth = truth,
                                  .k = suite->true_classes ? truth->classes : 0,
                                  .seed = suite->seed},
                                 set->classic};
    json_t *made = NULL;
    ESF_TRY(esf_compare_network(suite, &workload, &task.problem, with_reference, &made));
    /* A set left out would raise or lower the mean unnoticed. */
    if (esf_record_is(made, "result", ESF_SKIPPED))
        made = esf_json_set(made, "result", json_string(ESF_FAILED));
    made = esf_json_set(made, "mode",
                        json_string(set->classic ? ESF_MODE_CLASSIC : ESF_MODE_AUTOMATIC));
    made = esf_json_set(made, "labelling", json_integer((json_int_t)index));
    *record = esf_json_set(made, "true_classes", json_integer((json_int_t)truth->classes));
    return *record ? ESF_OK : ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
}

/* The fast kernels find it, so that the slow reference runs only once. */
static esf_status find_best_labelling(const esf_suite *suite, const esf_labelled_set *set,
                                      size_t *best) {
    double best_index = -1;
    for (size_t i = 0; i < set->labelling_count; i++) {
        json_t *record = NULL;
        ESF_TRY(score_labelling(suite, set, i, false, &record));
        const double index = esf_record_number(record, "ari");
        json_decref(record);
        if (index > best_index) {
            best_index = index;
            *best = i;
        }
    }
    return ESF_OK;
}

esf_status esf_score_set(const esf_suite *suite, const esf_labelled_set *set, json_t *records) {
    size_t best = 0;
    if (set->labelling_count > 1)
        ESF_TRY(find_best_labelling(suite, set, &best));
    json_t *record = NULL;
    ESF_TRY(
        score_labelling(suite, set, best, set->with_reference && !suite->quality_only, &record));
    return esf_add_record(records, record);
}

esf_score_summary esf_summarise_scores(const json_t *records, const char *mode) {
    esf_score_summary sum = {0};
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        if (!esf_record_is(record, "mode", mode))
            continue;
        sum.count++;
        sum.adjusted_rand_index += esf_record_number(record, "ari");
        sum.normalised_mutual_information += esf_record_number(record, "nmi");
        sum.right_count +=
            esf_record_number(record, "classes") == esf_record_number(record, "true_classes");
        sum.seconds += esf_record_number(record, "seconds");
    }
    if (sum.count > 0) {
        sum.adjusted_rand_index /= (double)sum.count;
        sum.normalised_mutual_information /= (double)sum.count;
        sum.right_count /= (double)sum.count;
    }
    return sum;
}
