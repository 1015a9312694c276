#include "core/networks/supervised/score.h"

#include "core/base/error.h"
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

esf_score esf_weighted_score(const esf_examples *examples, esf_row_list rows,
                             const esf_outcome *outcomes) {
    if (!examples->weight || rows.count == 0)
        return esf_score_of(outcomes, rows.count);
    esf_score sum = {0, 0};
    for (size_t i = 0; i < rows.count; i++) {
        sum.loss += examples->weight[rows.rows[i]] * outcomes[i].loss;
        sum.error += examples->weight[rows.rows[i]] * outcomes[i].error;
    }
    const double total = esf_total_weight(examples, rows);
    return (esf_score){sum.loss / total, sum.error / total};
}

double esf_score_for_users(const esf_examples *examples, esf_score score) {
    return examples->classes ? 1 - score.error : sqrt(score.error) * examples->target_scale;
}

static void set_figure(esf_model *model, const char *set, const char *measure, double value) {
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%s_%s", set, measure);
    if (isfinite(value))
        esf_model_set_number(model, ESF_FIGURE, name, value);
}

/* The baseline answers with the training rows' mean, which is 0 once standardised. */
static void store_value_scores(esf_model *model, const char *set, const esf_examples *examples,
                               esf_row_list rows, esf_score score) {
    const double total = esf_total_weight(examples, rows);
    double mean = 0, variance = 0;
    for (const size_t *row = rows.rows; row < rows.rows + rows.count; row++)
        mean += esf_example_weight(examples, *row) / total * esf_standard_value(examples, *row);
    for (const size_t *row = rows.rows; row < rows.rows + rows.count; row++) {
        const double gap = esf_standard_value(examples, *row) - mean;
        variance += esf_example_weight(examples, *row) / total * gap * gap;
    }
    set_figure(model, set, "rmse", esf_score_for_users(examples, score));
    set_figure(model, set, "baseline_rmse", sqrt(variance + mean * mean) * examples->target_scale);
    set_figure(model, set, "r2", 1 - score.error / variance);
}

/* The baseline answers with the class that is commonest among the training rows. */
static esf_status store_class_scores(esf_model *model, const char *set,
                                     const esf_examples *examples, esf_row_list rows,
                                     const esf_outcome *outcomes) {
    esf_arena arena = {0};
    double *recalls = ESF_NEW(&arena, double, examples->classes, ESF_RECALL_COLUMNS);
    ESF_TRY(esf_arena_status(&arena));
    for (size_t i = 0; i < rows.count; i++) {
        double *recall =
            recalls + (size_t)examples->target->class_of_row[rows.rows[i]] * ESF_RECALL_COLUMNS;
        const double weight = esf_example_weight(examples, rows.rows[i]);
        recall[ESF_RECALL_ROWS] += weight;
        recall[ESF_RECALL_SHARE] += outcomes[i].error == 0 ? weight : 0;
    }
    double sum = 0, present = 0;
    for (size_t k = 0; k < examples->classes; k++) {
        double *recall = recalls + k * ESF_RECALL_COLUMNS;
        if (recall[ESF_RECALL_ROWS] > 0) {
            sum += recall[ESF_RECALL_SHARE] /= recall[ESF_RECALL_ROWS];
            present++;
        }
    }
    set_figure(model, set, "accuracy", 1 - esf_weighted_score(examples, rows, outcomes).error);
    set_figure(model, set, "baseline_accuracy",
               recalls[examples->commonest_class * ESF_RECALL_COLUMNS + ESF_RECALL_ROWS] /
                   esf_total_weight(examples, rows));
    set_figure(model, set, "balanced_accuracy", sum / present);
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "recall.%s", set);
    esf_model_set_tensor(model, name, ESF_FLOAT64, examples->classes, ESF_RECALL_COLUMNS, recalls);
    esf_arena_free(&arena);
    return ESF_OK;
}

esf_status esf_store_scores(esf_model *model, const char *set, const esf_examples *examples,
                            esf_row_list rows, const esf_outcome *outcomes) {
    if (rows.count == 0)
        return ESF_OK;
    if (examples->classes)
        return store_class_scores(model, set, examples, rows, outcomes);
    store_value_scores(model, set, examples, rows, esf_weighted_score(examples, rows, outcomes));
    return ESF_OK;
}

/* The model may come from a damaged file. */
const esf_tensor *esf_model_recalls(const esf_model *model) {
    const esf_tensor *held_out = esf_model_tensor(model, "recall.held_out");
    const esf_tensor *recalls = held_out ? held_out : esf_model_tensor(model, "recall.training");
    const bool fits = recalls && recalls->dtype == ESF_FLOAT64 &&
                      recalls->columns == ESF_RECALL_COLUMNS &&
                      recalls->rows == esf_model_class_names(model, NULL);
    return fits ? recalls : NULL;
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
