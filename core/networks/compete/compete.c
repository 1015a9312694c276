#include "core/base/call.h"
#include "core/base/digest.h"
#include "core/networks/compete/online_rule.h"
#include "core/networks/compete/options.h"
#include "core/networks/compete/start.h"
#include "core/networks/compete/update.h"
#include "core/prototype/trained.h"

enum {
    MOST_BATCH_EPOCHS = 100,
    ONLINE_STEPS_A_UNIT = 500,
    FEWEST_ONLINE_EPOCHS = 5,
    MOST_ONLINE_EPOCHS = 100
};

/* The units are at rest once an epoch removes no more than this share of the squared error. */
static const double RESTING_GAIN = 2e-4;

static esf_status check_options(const esf_dataset *dataset, const esf_compete_options *options) {
    if (options->units > esf_dataset_rows(dataset))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%zu units are more than the data's %zu rows",
                        options->units, esf_dataset_rows(dataset));
    if (options->metric == ESF_METRIC_DOT && esf_dataset_scaling(dataset)->scale != ESF_SCALE_UNIT)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the dot metric needs rows scaled to unit length");
    return ESF_OK;
}

static size_t most_epochs(const esf_dataset *dataset, const esf_compete_options *options) {
    if (options->epochs > 0)
        return options->epochs;
    if (options->mode == ESF_TRAIN_BATCH)
        return MOST_BATCH_EPOCHS;
    return esf_epochs_for(esf_dataset_rows(dataset), options->units, ONLINE_STEPS_A_UNIT,
                          FEWEST_ONLINE_EPOCHS, MOST_ONLINE_EPOCHS);
}

static esf_status train_batch(esf_tally *tally, size_t units, esf_training *training,
                              esf_resumable *resumable) {
    const size_t most = training->epochs;
    double gain = 1;
    for (training->epochs = resumable->first_epoch;
         training->epochs < most && gain > RESTING_GAIN;) {
        ESF_TRY(esf_compete_epoch(tally, training->codes, units, &gain));
        training->epoch_error[training->epochs++] = esf_tally_errors(tally).distance;
        if (gain > RESTING_GAIN) /* as a resumed run takes for granted */
            ESF_TRY(esf_offer_checkpoint(resumable, training->epochs));
        ESF_TRY(esf_progress(tally->context, "train", training->epochs, most));
    }
    return ESF_OK;
}

static esf_status train(esf_tally *tally, const esf_compete_options *options, esf_model **model) {
    const size_t units = options->units;
    esf_training training = {.epochs = most_epochs(tally->dataset, options)};
    training.codes = ESF_NEW(&tally->arena, float, esf_units_with_spares(units), tally->d);
    training.epoch_error = ESF_NEW(&tally->arena, double, training.epochs, 1);
    ESF_TRY(esf_arena_status(&tally->arena));
    const double settings[] = {(double)units, options->metric, options->mode,
                               (double)training.epochs, options->rate};
    esf_resumable resumable = {.dataset = tally->dataset,
                               .context = tally->context,
                               .settings = esf_digest(options->seed, settings, sizeof settings),
                               .units = units,
                               .most_epochs = training.epochs,
                               .codes = training.codes,
                               .epoch_error = training.epoch_error};
    ESF_TRY(esf_resume(&resumable));
    if (resumable.first_epoch == 0)
        ESF_TRY(esf_compete_start(tally, units, options->seed, training.codes));
    const esf_online_run run = {tally,          options->seed,        units,     training.epochs,
                                training.codes, training.epoch_error, &resumable};
    ESF_TRY(options->mode == ESF_TRAIN_ONLINE ? esf_compete_online(&run, options->rate)
                                              : train_batch(tally, units, &training, &resumable));
    ESF_TRY(esf_tally_rows(tally, training.codes, units, NULL));
    esf_model *started = NULL;
    ESF_TRY(esf_trained_model("compete", &training, tally, &started));
    esf_save_settings(started, esf_compete_table, options);
    return esf_model_finish(started, model);
}

esf_status esf_compete(const esf_dataset *dataset, const esf_compete_options *options,
                       const esf_context *context, esf_model **model) {
    ESF_TRY(esf_training_check(dataset, esf_compete_table, options, model));
    ESF_TRY(check_options(dataset, options));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_tally tally;
    esf_status status = esf_tally_create(dataset, esf_units_with_spares(options->units),
                                         options->metric, &call.context, &tally);
    if (status == ESF_OK)
        status = train(&tally, options, model);
    esf_tally_free(&tally);
    return esf_call_end(&call, status);
}
