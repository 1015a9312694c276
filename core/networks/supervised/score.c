#include "core/networks/supervised/score.h"

#include "core/model/model.h"

#include <math.h>
#include <stdio.h>

enum {
    NAME_BYTES = 64
};

esf_score esf_score_of(const esf_outcome *outcomes, size_t count) {
    esf_score sum = {0, 0};
    for (size_t i = 0; i < count; i++) {
        sum.loss += outcomes[i].loss;
        sum.error += outcomes[i].error;
    }
    return count ? (esf_score){sum.loss / (double)count, sum.error / (double)count} : sum;
}

double esf_score_for_users(const esf_examples *examples, esf_score score) {
    return examples->classes ? 1 - score.error : sqrt(score.error) * examples->target_scale;
}

static double standard_variance(const esf_examples *examples, esf_row_list rows) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < rows.count; i++)
        sum += esf_standard_value(examples, rows.rows[i]);
    for (size_t i = 0; i < rows.count; i++) {
        const double gap = esf_standard_value(examples, rows.rows[i]) - sum / (double)rows.count;
        squares += gap * gap;
    }
    return squares / (double)rows.count;
}

static void set_figure(esf_model *model, const char *set, const char *measure, double value) {
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%s_%s", set, measure);
    if (isfinite(value))
        esf_model_set_number(model, ESF_FIGURE, name, value);
}

void esf_set_score_figures(esf_model *model, const char *set, const esf_examples *examples,
                           esf_row_list rows, esf_score score) {
    if (rows.count == 0)
        return;
    set_figure(model, set, examples->classes ? "accuracy" : "rmse",
               esf_score_for_users(examples, score));
    if (!examples->classes)
        set_figure(model, set, "r2", 1 - score.error / standard_variance(examples, rows));
}

esf_curves esf_curves_create(size_t most_points, esf_arena *arena) {
    return (esf_curves){ESF_NEW(arena, double, most_points, ESF_CURVE_COLUMNS),
                        ESF_NEW(arena, double, most_points, ESF_CURVE_COLUMNS), 0};
}

static void set_point(double *point, const esf_examples *examples, esf_score score) {
    point[ESF_CURVE_LOSS] = score.loss;
    point[ESF_CURVE_SCORE] = esf_score_for_users(examples, score);
}

void esf_curves_add(esf_curves *curves, const esf_examples *examples, esf_score training,
                    esf_score held_out) {
    const size_t at = curves->points++ * ESF_CURVE_COLUMNS;
    set_point(curves->training + at, examples, training);
    set_point(curves->held_out + at, examples, held_out);
}

void esf_curves_store(const esf_curves *curves, const esf_examples *examples, esf_model *model) {
    esf_model_set_tensor(model, "curve.training", ESF_FLOAT64, curves->points, ESF_CURVE_COLUMNS,
                         curves->training);
    if (examples->held_out.count)
        esf_model_set_tensor(model, "curve.held_out", ESF_FLOAT64, curves->points,
                             ESF_CURVE_COLUMNS, curves->held_out);
}
