#include "plots/supervised/supervised.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "plots/charts.h"

static void add_key_figures(plot_report *report, const plot_run *run) {
    const esf_fact *accuracy = esf_model_fact(run->model, "held_out_accuracy");
    const esf_fact *rmse = esf_model_fact(run->model, "held_out_rmse");
    const esf_fact *converged = esf_model_fact(run->model, "converged");
    if (accuracy)
        plot_add_figure(report, "Held-out accuracy", plot_quantity(report, accuracy->number));
    if (rmse)
        plot_add_figure(report, "Held-out RMSE", plot_quantity(report, rmse->number));
    if (converged)
        plot_add_figure(report, "Converged", converged->number != 0 ? "yes" : "no");
    if (esf_model_outputs(run->model) & ESF_OUTPUT_RECOGNISED)
        plot_add_figure(
            report, "Share recognised",
            plot_quantity(report, (double)run->recognised_rows / plot_labelled_rows(run)));
}

esf_status plot_add_supervised_charts(plot_report *report, const plot_run *run) {
    add_key_figures(report, run);
    if (plot_has_regions(run))
        ESF_TRY(plot_add_regions(report, run));
    else if (run->classes)
        ESF_TRY(plot_add_rows(report, run));
    plot_add_learning_curves(report, run->model);
    if (!run->confusion)
        plot_add_class_sizes(report, run);
    plot_add_answers(report, run);
    return ESF_OK;
}
