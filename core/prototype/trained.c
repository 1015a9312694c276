#include "core/prototype/trained.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <float.h>
#include <math.h>

size_t esf_epochs_for(size_t rows, size_t units, size_t rows_a_unit, size_t fewest, size_t most) {
    return esf_clamp(esf_divide_up(units * rows_a_unit, esf_max(rows, 1)), fewest, most);
}

static esf_status describe(const esf_training *training, const esf_tally *tally, esf_arena *arena,
                           esf_model *model) {
    const size_t units = tally->units;
    const double shown = esf_dataset_scaling(tally->dataset)->distance_unit;
    int64_t *rows = ESF_NEW(arena, int64_t, units, 1);
    double *weight = ESF_NEW(arena, double, units, 1);
    double *distance = ESF_NEW(arena, double, units, 1);
    double *curve = ESF_NEW(arena, double, training->epochs, 1);
    ESF_TRY(esf_arena_status(arena));
    size_t empty = 0;
    for (size_t unit = 0; unit < units; unit++) {
        weight[unit] = (double)esf_tally_unit_rows(tally, unit) * tally->repeats.copy_weight;
        rows[unit] = (int64_t)fmin(ceil(weight[unit]), 0x1p53);
        distance[unit] = esf_tally_unit_distance(tally, unit) * shown;
        empty += rows[unit] == 0;
    }
    if (empty == units)
        return ESF_FAIL(ESF_ERROR_INPUT, "no row has any cell");
    for (size_t epoch = 0; epoch < training->epochs; epoch++)
        curve[epoch] = training->epoch_error[epoch] * shown;
    esf_model_set_tensor(model, "codes", ESF_FLOAT32, units, tally->d, training->codes);
    esf_model_set_tensor(model, "unit.rows", ESF_INT64, units, 1, rows);
    if (esf_dataset_weights(tally->dataset))
        esf_model_set_tensor(model, "unit.weight", ESF_FLOAT64, units, 1, weight);
    esf_model_set_tensor(model, "unit.mean_distance", ESF_FLOAT64, units, 1, distance);
    if (training->epochs > 0)
        esf_model_set_tensor(model, "training.error", ESF_FLOAT64, training->epochs, 1, curve);

    esf_model_set_number(model, ESF_SETTING, "epochs", (double)training->epochs);
    const esf_pass_errors errors = esf_tally_errors(tally);
    const double squared_error = errors.squared_distance * shown * shown;
    esf_model_set_number(model, ESF_FIGURE, "quantisation_error", errors.distance * shown);
    if (squared_error <= DBL_MAX)
        esf_model_set_number(model, ESF_FIGURE, "mean_squared_error", squared_error);
    esf_model_set_number(model, ESF_FIGURE, "units", (double)units);
    esf_model_set_number(model, ESF_FIGURE, "empty_units", (double)empty);
    return ESF_OK;
}

esf_status esf_trained_model(const char *network, const esf_training *training, esf_tally *tally,
                             esf_model **model) {
    esf_model *started = NULL;
    ESF_TRY(esf_model_create(network, esf_dataset_scaling(tally->dataset), &started));
    esf_model_keep_matches(started, tally->dataset, tally->matches, &tally->matches_arena);
    esf_arena arena = {0};
    const esf_status status = describe(training, tally, &arena, started);
    esf_arena_free(&arena);
    if (status == ESF_OK)
        *model = started;
    else
        esf_model_free(started);
    return status;
}
