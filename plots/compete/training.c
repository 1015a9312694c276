#include "plots/compete/training.h"

#include "core/base/numbers.h"

enum {
    MOST_POINTS = 2000
};

void plot_add_unit_figures(plot_report *report, const plot_run *run) {
    size_t empty = 0;
    for (size_t unit = 0; unit < run->units; unit++)
        empty += run->unit_rows[unit] == 0;
    if (run->units != run->classes)
        plot_add_figure(report, "Units", plot_count(report, run->units));
    plot_add_figure(report, "Empty units", plot_count(report, empty));
    plot_add_figure(report, "Quantisation error", plot_quantity(report, run->mean_distance));
}

void plot_add_training_curve(plot_report *report, const plot_run *run) {
    const esf_tensor *errors = esf_model_tensor(run->model, "training.error");
    const esf_fact *finished = esf_model_fact(run->model, "quantisation_error");
    if (!errors || errors->rows < 2 || errors->dtype != ESF_FLOAT64 || !finished)
        return;
    const plot_chart_spec spec = {
        .script = "quantisation_curve",
        .file = "training",
        .title = "Training progress",
        .caption = "The mean distance of rows from their winners in each epoch. The dashed line is "
                   "that of the finished units."};
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_number(chart, "epochs", (double)errors->rows);
    plot_number(chart, "finished", finished->number);
    plot_data(chart, "errors");
    for (size_t epoch = 0; epoch < errors->rows; epoch += esf_divide_up(errors->rows, MOST_POINTS))
        PLOT_ROW(chart, (double)epoch + 1, ((const double *)errors->values)[epoch]);
}
