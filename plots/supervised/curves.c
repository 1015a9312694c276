/* Learning curves. */
#include "core/base/numbers.h"
#include "core/model/model.h"
#include "plots/supervised/supervised.h"

#include <string.h>

enum {
    MOST_POINTS = 500,
    LOSS = 0,
    SCORE = 1,
    CURVE_COLUMNS = 2
};

typedef struct {
    const esf_tensor *training, *held_out;
    size_t column;
    const char *label;
} curve_pair;

/* A loaded model may hold anything under these names. */
static const esf_tensor *find_curve(const esf_model *model, const char *name, size_t columns) {
    const esf_tensor *curve = esf_model_tensor(model, name);
    return curve && curve->dtype == ESF_FLOAT64 && curve->rows > 0 && curve->columns == columns
               ? curve
               : NULL;
}

static void add_points(plot_chart *chart, const char *name, const esf_tensor *curve,
                       size_t column) {
    plot_data(chart, name);
    const size_t points = curve ? esf_min(curve->rows, MOST_POINTS) : 0;
    for (size_t point = 0; point < points; point++) {
        const size_t epoch = point * (curve->rows - 1) / esf_max(points - 1, 1);
        PLOT_ROW(chart, (double)(epoch + 1),
                 ((const double *)curve->values)[epoch * curve->columns + column]);
    }
}

static void add_curve(plot_report *report, const esf_model *model, plot_chart_spec spec,
                      curve_pair curves) {
    const esf_fact *best = esf_model_fact(model, "best_epoch");
    spec.script = "learning";
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_text(chart, "y_label", curves.label);
    plot_number(chart, "epochs", (double)curves.training->rows);
    plot_number(chart, "best_epoch", best ? best->number : 0);
    plot_number(chart, "has_held_out", curves.held_out != NULL);
    plot_number(chart, "is_share",
                curves.column == SCORE && esf_model_fact_is(model, "task", "classify"));
    add_points(chart, "training", curves.training, curves.column);
    add_points(chart, "held_out", curves.held_out, curves.column);
}

static const char *loss_name(const esf_model *model) {
    const char *network = esf_model_network(model);
    if (esf_model_fact_is(model, "task", "regress"))
        return "squared error over the variance";
    return strcmp(network, "mlp") == 0       ? "cross-entropy"
           : strcmp(network, "adaline") == 0 ? "mean squared error"
                                             : "share of rows with a wrong output";
}

void plot_add_learning_curves(plot_report *report, const esf_model *model) {
    const esf_tensor *distances = find_curve(model, "training.error", 1);
    if (distances)
        add_curve(report, model,
                  (plot_chart_spec){.title = "Learning curve",
                                    .caption =
                                        "The competitive layer. The output layer then learns "
                                        "in one pass."},
                  (curve_pair){distances, NULL, LOSS, "mean distance to the winner"});
    const esf_tensor *training = find_curve(model, "curve.training", CURVE_COLUMNS);
    const esf_tensor *held_out = find_curve(model, "curve.held_out", CURVE_COLUMNS);
    if (!training)
        return;
    const bool regress = esf_model_fact_is(model, "task", "regress");
    add_curve(report, model,
              (plot_chart_spec){.title = "Learning curve",
                                .caption = held_out ? "A held-out loss that climbs while the other "
                                                      "falls means learning by heart."
                                                    : "No rows were held out."},
              (curve_pair){training, held_out, LOSS, loss_name(model)});
    add_curve(report, model,
              (plot_chart_spec){.file = "score",
                                .title = regress ? "Error by epoch" : "Accuracy by epoch",
                                .caption =
                                    "Training rows are scored as the epoch goes, and held-out "
                                    "rows at its end."},
              (curve_pair){training, held_out, SCORE, regress ? "RMSE" : "accuracy"});
}
