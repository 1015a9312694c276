#include "plots/supervised/supervised.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "plots/charts.h"

#include <math.h>

enum {
    MOST_LISTED_CLASSES = 100
};

static void add_key_figures(plot_report *report, const plot_run *run) {
    static const char *const scores[][2] = {{"held_out_accuracy", "Held-out accuracy"},
                                            {"held_out_baseline_accuracy", "Held-out baseline"},
                                            {"held_out_rmse", "Held-out RMSE"},
                                            {"held_out_baseline_rmse", "Held-out baseline"}};
    for (size_t i = 0; i < ESF_COUNT_OF(scores); i++) {
        const esf_fact *score = esf_model_fact(run->model, scores[i][0]);
        if (score)
            plot_add_figure(report, scores[i][1], plot_quantity(report, score->number));
    }
    const esf_fact *converged = esf_model_fact(run->model, "converged");
    if (converged)
        plot_add_figure(report, "Converged", converged->number != 0 ? "yes" : "no");
    if (esf_model_outputs(run->model) & ESF_OUTPUT_RECOGNISED)
        plot_add_figure(
            report, "Share recognised",
            plot_quantity(report, (double)run->recognised_rows / plot_labelled_rows(run)));
}

static void add_warnings(plot_report *report, const esf_model *model) {
    const esf_fact *facts;
    const size_t count = esf_model_facts(model, &facts);
    for (const esf_fact *fact = facts; fact < facts + count; fact++)
        if (esf_fact_is_warning(fact))
            plot_add_subtitle(report, plot_format(report, "Warning: %s.", fact->text));
}

static void add_recalls(plot_report *report, const esf_model *model) {
    const char *const *names;
    const size_t classes = esf_model_class_names(model, &names);
    const esf_tensor *recalls = esf_model_recalls(model);
    if (!recalls || classes > MOST_LISTED_CLASSES)
        return;
    plot_add_table(
        report, "Recall",
        plot_format(report, "The share of each class's %s rows that the model gets right.",
                    esf_model_tensor(model, "recall.held_out") ? "held-out" : "training"),
        3);
    PLOT_CELLS(report, "Class", "Rows", "Recall");
    for (size_t k = 0; k < classes; k++) {
        const double *row = (const double *)recalls->values + k * recalls->columns;
        PLOT_CELLS(report, names[k], plot_quantity(report, row[0]),
                   plot_quantity(report, row[0] > 0 ? row[1] : NAN));
    }
}

esf_status plot_add_supervised_charts(plot_report *report, const plot_run *run) {
    add_warnings(report, run->model);
    add_key_figures(report, run);
    if (plot_has_regions(run))
        ESF_TRY(plot_add_regions(report, run));
    else if (run->classes)
        ESF_TRY(plot_add_rows(report, run));
    plot_add_learning_curves(report, run->model);
    if (!run->confusion)
        plot_add_class_sizes(report, run);
    plot_add_answers(report, run);
    add_recalls(report, run->model);
    return ESF_OK;
}
