/* Counterpropagation (Hecht-Nielsen, 1987), forward only: a competitive or sphere layer finds the
 * unit nearest to a row, and an outstar layer holds each unit's answer. The first layer is trained
 * without the target, and the second after it. */
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/data/scaled_rows.h"
#include "core/esfera/maps.h"
#include "core/esfera/sphere.h"
#include "core/model/model.h"
#include "core/networks/supervised/options.h"
#include "core/networks/supervised/outstar.h"
#include "core/networks/supervised/preparation.h"
#include "core/networks/supervised/trials.h"

#include <math.h>

enum {
    UNITS_A_ROOT_ROW = 4,
    UNITS_A_CLASS = 2,
    MOST_USUAL_UNITS = 2000,
    AMPLE_LAYER_ROWS = 1 << 17,
    AMPLE_ROWS_A_UNIT = 64,
    FEWEST_ROWS_TO_SHARE = 40 /* below this, each row gets a unit */
};

typedef struct {
    esf_counterprop_options options;
    esf_examples examples;
    esf_dataset *layer_rows; /* what the first layer learns from */
} counterprop_job;

static size_t usual_units(const esf_examples *examples) {
    const size_t rows = examples->training.count;
    if (rows < FEWEST_ROWS_TO_SHARE)
        return rows;
    const size_t by_rows =
        esf_min((size_t)(UNITS_A_ROOT_ROW * sqrt((double)rows)), MOST_USUAL_UNITS);
    return esf_clamp(by_rows, UNITS_A_CLASS * examples->classes, rows);
}

static esf_status train_first_layer(const counterprop_job *job, size_t trial,
                                    const esf_context *context, esf_model **layer) {
    const esf_dataset *rows = job->layer_rows;
    esf_random random = esf_random_stream(job->options.training.seed, "counterprop", trial);
    if (job->options.spheres) {
        esf_cluster_options options = esf_cluster_defaults();
        options.seed = esf_random_bits(&random);
        return esf_cluster(rows, &options, context, layer);
    }
    esf_compete_options options = esf_compete_defaults();
    options.seed = esf_random_bits(&random);
    options.units = job->options.units;
    options.epochs = job->options.training.epochs;
    return esf_compete(rows, &options, context, layer);
}

static void copy_tensor(esf_model *model, const char *name, const esf_tensor *tensor) {
    if (tensor)
        esf_model_set_tensor(model, name, tensor->dtype, tensor->rows, tensor->columns,
                             tensor->values);
}

static esf_status make_model(const counterprop_job *job, const esf_model *layer,
                             const esf_context *context, esf_trial_result *result) {
    ESF_TRY(esf_supervised_model("counterprop", &job->examples, &job->options.training,
                                 &result->model));
    const esf_tensor *codes = esf_model_tensor(layer, "codes");
    copy_tensor(result->model, "codes", codes);
    copy_tensor(result->model, "unit.radius", esf_model_tensor(layer, "unit.radius"));
    esf_model_set_text(result->model, ESF_SETTING, "layer", esf_model_network(layer));
    esf_model_set_number(result->model, ESF_SETTING, "units", (double)codes->rows);
    const esf_fact *epochs = esf_model_fact(layer, "epochs");
    if (epochs)
        esf_model_set_number(result->model, ESF_SETTING, "epochs", epochs->number);
    return esf_learn_outstar(&job->examples, codes, context, result);
}

static esf_status train_trial(const void *job, size_t trial, const esf_context *context,
                              esf_trial_result *result) {
    esf_model *layer = NULL;
    ESF_TRY(train_first_layer(job, trial, context, &layer));
    const esf_status status = make_model(job, layer, context, result);
    esf_model_free(layer);
    return status;
}

/* The first layer must not see the held-out rows, and needs only a sample of a huge table. */
static esf_status copy_layer_rows(counterprop_job *job, esf_random *random,
                                  const esf_context *context, esf_arena *arena) {
    const esf_examples *examples = &job->examples;
    const size_t count = esf_min(examples->epoch_rows,
                                 esf_max(AMPLE_LAYER_ROWS, AMPLE_ROWS_A_UNIT * job->options.units));
    size_t *drawn = ESF_NEW(arena, size_t, examples->epoch_rows, 1);
    float *rows = ESF_NEW(arena, float, count, examples->columns);
    ESF_TRY(esf_arena_status(arena));
    esf_draw_epoch(examples, random, drawn);
    esf_dataset_gather(examples->dataset, drawn, count, rows);
    return esf_dataset_of_scaled_rows(rows, count, esf_dataset_scaling(examples->dataset), context,
                                      arena, &job->layer_rows);
}

static esf_status check_options(const esf_counterprop_options *options, size_t rows) {
    const esf_training_options *training = &options->training;
    if (training->rate != 0 || training->constant_rate || training->patience)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "counterpropagation takes no rate and no patience");
    if (options->spheres && (options->units || training->epochs))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "a sphere layer sets its own units and epochs");
    if (options->units > rows)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "%zu units were asked for, but there are only %zu training rows",
                        options->units, rows);
    return ESF_OK;
}

static esf_status train(counterprop_job *job, const esf_dataset *dataset, const esf_target *target,
                        const esf_context *context, esf_arena *arena, esf_model **model) {
    const esf_training_options training = job->options.training;
    ESF_TRY(esf_examples_prepare(dataset, target, &training, context, arena, &job->examples));
    ESF_TRY(check_options(&job->options, job->examples.epoch_rows));
    if (job->options.units == 0)
        job->options.units = usual_units(&job->examples);
    esf_random random = esf_random_stream(training.seed, "counterprop rows", 0);
    esf_random_shuffle(&random, job->examples.training.rows, job->examples.training.count);
    ESF_TRY(copy_layer_rows(job, &random, context, arena));
    return esf_best_trial(&job->examples, training.trials, train_trial, job, context, model);
}

esf_status esf_counterprop(const esf_dataset *dataset, const esf_target *target,
                           const esf_counterprop_options *options, const esf_context *context,
                           esf_model **model) {
    counterprop_job job = {.options = options ? *options : esf_counterprop_defaults()};
    ESF_TRY(esf_training_check(dataset, esf_counterprop_table, &job.options, model));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    const esf_status status = train(&job, dataset, target, &call.context, &arena, model);
    esf_dataset_free(job.layer_rows);
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}
