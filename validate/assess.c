/* The digest and the quality of a trained model. */
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/model/model.h"
#include "validate/clock.h"
#include "validate/run_workload.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum {
    SILHOUETTE_ROWS = 400
};

static void digest_bytes(uint64_t *digest, const void *bytes, size_t count) {
    *digest = XXH64(bytes, count, *digest);
}

static void digest_text(uint64_t *digest, const char *text) {
    digest_bytes(digest, text, strlen(text));
}

static void digest_model(uint64_t *digest, const esf_model *model) {
    const esf_scaling *scaling = esf_model_scaling(model);
    digest_bytes(digest, scaling->offset, scaling->columns * sizeof *scaling->offset);
    digest_bytes(digest, scaling->factor, scaling->columns * sizeof *scaling->factor);
    const esf_tensor *tensors;
    const size_t tensor_count = esf_model_tensors(model, &tensors);
    for (const esf_tensor *tensor = tensors; tensor < tensors + tensor_count; tensor++) {
        digest_text(digest, tensor->name);
        digest_bytes(digest, tensor->values, esf_tensor_bytes(tensor));
    }
    const esf_fact *facts;
    const size_t fact_count = esf_model_facts(model, &facts);
    for (const esf_fact *fact = facts; fact < facts + fact_count; fact++) {
        digest_text(digest, fact->name);
        if (fact->text)
            digest_text(digest, fact->text);
        else
            digest_bytes(digest, &fact->number, sizeof fact->number);
    }
}

static void digest_labels(uint64_t *digest, const esf_labels *labels, unsigned outputs, size_t n) {
    /* The sign of a NaN differs between x86 and ARM, and no file shows it. */
    for (size_t row = 0; row < n; row++) {
        labels->distance[row] = isnan(labels->distance[row]) ? NAN : labels->distance[row];
        labels->confidence[row] = isnan(labels->confidence[row]) ? NAN : labels->confidence[row];
        labels->value[row] = isnan(labels->value[row]) ? NAN : labels->value[row];
        labels->outlier[row] = isnan(labels->outlier[row]) ? NAN : labels->outlier[row];
    }
    digest_bytes(digest, labels->class_index, n * sizeof *labels->class_index);
    digest_bytes(digest, labels->unit, n * sizeof *labels->unit);
    digest_bytes(digest, labels->distance, n * sizeof *labels->distance);
    digest_bytes(digest, labels->inside, n * sizeof *labels->inside);
    digest_bytes(digest, labels->confidence, n * sizeof *labels->confidence);
    digest_bytes(digest, labels->value, n * sizeof *labels->value);
    digest_bytes(digest, labels->recognised, n * sizeof *labels->recognised);
    if (outputs & ESF_OUTPUT_OUTLIER)
        digest_bytes(digest, labels->outlier, n * sizeof *labels->outlier);
}

/* By name, since a model need not keep the classes that it never saw. */
static double accuracy(const esf_categories *truth, const esf_model *model,
                       const int32_t *predicted) {
    const char *const *names;
    const bool named = esf_model_class_names(model, &names) > 0;
    size_t known = 0;
    size_t right = 0;
    for (size_t row = 0; row < truth->rows; row++) {
        const int32_t actual = truth->class_of_row[row];
        known += actual >= 0;
        if (actual >= 0 && predicted[row] >= 0)
            right += named ? strcmp(names[predicted[row]], truth->names[actual]) == 0
                           : predicted[row] == actual;
    }
    return known ? (double)right / (double)known : NAN;
}

static double explained_variance(const double *target, const double *predicted, size_t n) {
    double sum = 0;
    double count = 0;
    for (size_t row = 0; row < n; row++) {
        if (!isnan(target[row] - predicted[row])) {
            sum += target[row];
            count++;
        }
    }
    double variance = 0;
    double error = 0;
    for (size_t row = 0; row < n; row++) {
        if (!isnan(target[row] - predicted[row])) {
            variance += (target[row] - sum / count) * (target[row] - sum / count);
            error += (target[row] - predicted[row]) * (target[row] - predicted[row]);
        }
    }
    return variance > 0 ? 1 - error / variance : NAN;
}

/* A network without classes is measured by its units. */
static esf_status measure_groups(const esf_problem *problem, const int32_t *group,
                                 const esf_context *context, esf_assessment *out) {
    const size_t n = esf_dataset_rows(problem->dataset);
    esf_agreement agreement;
    ESF_TRY(esf_compare_labels(group, group, n, &agreement));
    out->classes = agreement.first_classes;
    if (problem->truth) {
        ESF_TRY(esf_compare_labels(group, problem->truth->class_of_row, n, &agreement));
        out->adjusted_rand_index = agreement.adjusted_rand_index;
        out->normalised_mutual_information = agreement.normalised_mutual_information;
    }
    return esf_silhouette(problem->dataset, group, SILHOUETTE_ROWS, problem->seed, context,
                          &out->silhouette);
}

static void choose_quality(const esf_workload *workload, const esf_problem *problem,
                           const esf_model *model, const esf_labels *labels, esf_assessment *out) {
    const unsigned outputs = esf_model_outputs(model);
    out->higher_is_better = true;
    if (outputs & ESF_OUTPUT_VALUE && problem->target) {
        out->quality_name = "explained_variance";
        out->quality =
            explained_variance(problem->target, labels->value, esf_dataset_rows(problem->dataset));
    } else if (outputs & ESF_OUTPUT_CLASS && workload->supervised) {
        out->quality_name = "accuracy";
        out->quality = accuracy(problem->truth, model, labels->class_index);
    } else if (outputs & ESF_OUTPUT_CLASS && problem->truth) {
        out->quality_name = "adjusted_rand_index";
        out->quality = out->adjusted_rand_index;
    } else if (outputs & ESF_OUTPUT_DISTANCE) {
        out->quality_name = "quantisation_error";
        out->quality = out->quantisation_error;
        out->higher_is_better = false;
    } else {
        out->quality_name = "silhouette";
        out->quality = out->silhouette;
    }
}

static esf_status assess(const esf_workload *workload, const esf_problem *problem,
                         const esf_model *model, const esf_context *context, esf_arena *arena,
                         esf_assessment *out) {
    const size_t n = esf_dataset_rows(problem->dataset);
    /* Arrays that the model does not fill stay zero, and are digested all the same. */
    esf_labels labels = {0};
    const esf_output *all;
    for (size_t i = esf_outputs(&all); i-- > 0;)
        esf_labels_set_array(&labels, &all[i], esf_arena_allocate(arena, n, 1, all[i].item_bytes));
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_predict(model, problem->dataset, 0, n, context, &labels));
    const unsigned outputs = esf_model_outputs(model);
    if (outputs & ESF_OUTPUT_CLASS)
        ESF_TRY(measure_groups(problem, labels.class_index, context, out));
    else if (outputs & ESF_OUTPUT_UNIT) /* ESF_NO_UNIT reads as -1, and is left out */
        ESF_TRY(measure_groups(problem, (const int32_t *)labels.unit, context, out));
    if (outputs & ESF_OUTPUT_DISTANCE)
        ESF_TRY(esf_quantisation_error(model, problem->dataset, context, &out->quantisation_error));
    choose_quality(workload, problem, model, &labels, out);

    const double figures[] = {out->adjusted_rand_index, out->normalised_mutual_information,
                              out->quantisation_error, out->silhouette, out->quality};
    digest_model(&out->digest, model);
    digest_labels(&out->digest, &labels, outputs, n);
    digest_bytes(&out->digest, figures, sizeof figures);
    return ESF_OK;
}

esf_status esf_workload_assess(const esf_workload *workload, const esf_problem *problem,
                               const esf_model *model, const esf_context *context,
                               esf_assessment *assessment) {
    *assessment = (esf_assessment){.adjusted_rand_index = NAN,
                                   .normalised_mutual_information = NAN,
                                   .quantisation_error = NAN,
                                   .silhouette = NAN};
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    const esf_status status = assess(workload, problem, model, &call.context, &arena, assessment);
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}

esf_status esf_workload_run(const esf_workload *workload, const esf_problem *problem,
                            const esf_context *context, esf_assessment *assessment,
                            double *seconds) {
    esf_model *model = NULL;
    const size_t threads = context ? context->threads : 0;
    const double start = esf_clock_seconds(threads);
    ESF_TRY(workload->train(problem, context, &model));
    if (seconds)
        *seconds = esf_clock_seconds(threads) - start;
    const esf_status status = esf_workload_assess(workload, problem, model, context, assessment);
    esf_model_free(model);
    return status;
}

esf_status esf_workload_run_own(const esf_workload *workload, esf_size size, uint64_t seed,
                                const esf_context *context, esf_assessment *assessment) {
    esf_generated data;
    esf_status status = esf_workload_generate(workload, size, seed, context, &data);
    if (status == ESF_OK)
        status = esf_workload_run(workload, &data.problem, context, assessment, NULL);
    esf_generated_free(&data);
    return status == ESF_OK ? ESF_OK : ESF_FAIL(status, "%s: %s", workload->name, esf_last_error());
}
