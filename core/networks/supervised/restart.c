/* Restarts with preconditioned inputs.
 *
 * The first run is short and smooth, which suits noisy tables, and most are. A pattern along
 * directions in which the inputs hardly vary calls for whitening: Adaline is then Widrow's
 * LMS/Newton. A pattern among neighbours calls for steeper units, less weight decay and more
 * epochs. Both are a linear map of the inputs, which ends up as part of the first layer. */
#include "core/networks/supervised/restart.h"

#include "core/base/numbers.h"
#include "core/networks/supervised/inputs.h"

#include <math.h>

enum {
    MOST_REFINEMENTS = 3,
    MOST_MAPPED_COLUMNS = 256
};

/* Shares of the target's variance that are worth another run. */
static const double LEAST_FOR_LEAST_SQUARES = 1e-5, LEAST_IF_BRIEF = 0.002,
                    LEAST_WORTH_LEARNING = 0.03;
static const double MOSTLY_NARROW = 0.25;
/* What each refinement does. Unless some columns show the pattern on their own, all share the
 * steepness. */
static const double STEEPER = 3, LONGER = 3, LESS_DECAY = 0.3;
/* Multiply-adds, about a second's worth, beyond which a run gets no more epochs. */
static const double MOST_WORK = 2e10;
static const double BRIEF_WORK = 1.5e9;

static double bend_pattern(const esf_residuals *residuals) {
    return fmax(residuals->most_by_column, fmax(residuals->local, residuals->white_local));
}

double esf_unlearned_share(const esf_residuals *residuals) {
    return fmax(residuals->linear, bend_pattern(residuals));
}

static float *make_input_map(const esf_layer_trainer *trainer, const esf_whitening *whitening,
                             esf_arena *arena) {
    const size_t d = trainer->examples.columns;
    float *values = ESF_NEW(arena, float, d + 1, esf_round_up(d + 1, ESF_PANEL));
    if (!values)
        return NULL;
    const esf_panels map = esf_input_map(&trainer->layers, values);
    const double usual_spread = sqrt((double)esf_min(d, ESF_USUAL_SQUARED_LENGTH) / (double)d);
    for (size_t to = 0; to < d; to++) {
        const double gain = trainer->restart.steepness[to] * (whitening ? usual_spread : 1);
        double shift = 0;
        for (size_t from = whitening ? 0 : to; from <= to; from++) {
            float *cell = esf_panel_cell(map, from, to);
            *cell = (float)(whitening ? gain * whitening->matrix[to * d + from] : gain);
            shift -= whitening ? *cell * whitening->mean[from] : 0;
        }
        *esf_panel_cell(map, d, to) = (float)shift;
    }
    *esf_panel_cell(map, d, d) = 1;
    return values;
}

static void refine(const esf_residuals *residuals, esf_layer_trainer *trainer, double *steepness) {
    esf_restart *restart = &trainer->restart;
    const size_t d = trainer->examples.columns, epochs = trainer->training.epochs;
    for (size_t j = 0; j < d; j++) {
        if (residuals->most_by_column == 0)
            steepness[j] *= esf_pow(STEEPER, 1 / (double)d);
        else if (residuals->by_column[j] > 0)
            steepness[j] *= STEEPER;
    }
    restart->refinements++;
    restart->decay_share *= LESS_DECAY;
    const double longer = fmin(LONGER, MOST_WORK / esf_training_work(trainer, epochs));
    if (restart->may_lengthen)
        trainer->training.epochs = esf_max(epochs, (size_t)((double)epochs * longer));
}

static double least_worth_learning(const esf_layer_trainer *trainer) {
    if (trainer->layers.rule == ESF_RULE_ADALINE)
        return LEAST_FOR_LEAST_SQUARES;
    return esf_training_work(trainer, trainer->training.epochs) < BRIEF_WORK ? LEAST_IF_BRIEF
                                                                             : LEAST_WORTH_LEARNING;
}

bool esf_plan_restart(const esf_residuals *residuals, esf_layer_trainer *trainer,
                      esf_arena *arena) {
    esf_restart *restart = &trainer->restart;
    const size_t d = trainer->examples.columns;
    const double least = least_worth_learning(trainer);
    const double white_pattern = fmax(residuals->linear, residuals->white_local);
    const bool whiten = !restart->whitened && (white_pattern > fmax(least, 2 * residuals->local) ||
                                               residuals->narrow > MOSTLY_NARROW);
    if (!whiten && (bend_pattern(residuals) <= least || restart->refinements == MOST_REFINEMENTS ||
                    (restart->whitened && !residuals->whitening.matrix)))
        return false;
    double *steepness = ESF_NEW(arena, double, d, 1);
    if (!steepness)
        return true;
    for (size_t j = 0; j < d; j++)
        steepness[j] = restart->steepness ? restart->steepness[j] : 1;
    restart->steepness = steepness;
    restart->whitened |= whiten;
    if (!whiten)
        refine(residuals, trainer, steepness);
    if (d <= MOST_MAPPED_COLUMNS)
        trainer->layers.input_map =
            make_input_map(trainer, restart->whitened ? &residuals->whitening : NULL, arena);
    return true;
}
