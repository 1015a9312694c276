/* The sphere network's report, for automatic and classic mode. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "plots/charts.h"
#include "plots/grid.h"
#include "plots/sphere/class_tree.h"

#include <math.h>

enum {
    MOST_TRIALS = 100
};

static void add_trial_agreement(plot_report *report, const plot_run *run) {
    const esf_tensor *tensor = esf_model_tensor(run->model, "trial.agreement");
    if (!tensor || tensor->dtype != ESF_FLOAT32 || tensor->rows != tensor->columns ||
        tensor->rows < 2)
        return;
    const size_t trials = esf_min(tensor->rows, MOST_TRIALS);
    const char *names[MOST_TRIALS];
    double *agreement = PLOT_NEW(report, double, trials, trials);
    if (!agreement)
        return;
    double total = 0;
    for (size_t row = 0; row < trials; row++) {
        names[row] = plot_count(report, row + 1);
        for (size_t column = 0; column < trials; column++) {
            const double index = ((const float *)tensor->values)[row * tensor->columns + column];
            agreement[row * trials + column] = row == column ? NAN : index;
            total += row == column ? 0 : index;
        }
    }
    const double mean = total / (double)(trials * (trials - 1));
    plot_add_figure(report, "Agreement of trials", plot_format(report, "%.2f", mean));
    const plot_chart_spec spec = {
        .file = "agreement",
        .title = "How far the trials agree",
        .caption = "1 means the same classes and 0 chance. Low values warn that the classes are "
                   "uncertain."};
    plot_add_grid(report, &spec,
                  &(plot_grid){.rows = trials,
                               .columns = trials,
                               .row_names = names,
                               .column_names = names,
                               .row_label = "trial",
                               .column_label = "trial",
                               .shade_label = "adjusted Rand index",
                               .shades = agreement,
                               .high = 1,
                               .numbers = agreement,
                               .decimals = 2});
}

esf_status plot_sphere_report(plot_report *report, const plot_run *run) {
    const double labelled = plot_labelled_rows(run);
    plot_add_figure(report, "Spheres", plot_count(report, run->units));
    plot_add_figure(report, "Rows inside a sphere",
                    plot_format(report, "%.1f%%", 100 * (double)run->inside_rows / labelled));
    ESF_TRY(plot_add_common_charts(report, run));
    plot_add_class_tree(report, run);
    add_trial_agreement(report, run);
    return ESF_OK;
}
