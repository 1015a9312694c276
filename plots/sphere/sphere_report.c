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

static const double FIRM_AGREEMENT = 0.95;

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

static void add_trust(plot_report *report, const plot_run *run) {
    const esf_fact *agreement = esf_model_fact(run->model, "trial_agreement");
    const esf_fact *trials = esf_model_fact(run->model, "trials");
    if (!agreement || !trials || !(trials->number > 1)) {
        plot_add_finding(
            report,
            "With one trial, nothing shows whether another seed would find the same classes.");
        return;
    }
    const char *score =
        plot_format(report, "%.0f trials agree to %.2f, where 1 is fully and 0 by chance",
                    trials->number, agreement->number);
    if (esf_model_fact_is(run->model, "partition", "unclear"))
        plot_add_caution(report, plot_format(report,
                                             "The data has no one clear partition: %s. Take these "
                                             "classes as one of several ways to cut it.",
                                             score));
    else if (esf_model_fact_is(run->model, "partition", "clear"))
        plot_add_finding(report,
                         plot_format(report, "The result is %s: %s.",
                                     agreement->number < FIRM_AGREEMENT
                                         ? "fairly stable, though another seed would move some rows"
                                         : "stable",
                                     score));
    else
        plot_add_finding(report, plot_format(report, "Its %s.", score));
}

esf_status plot_sphere_report(plot_report *report, const plot_run *run) {
    plot_add_class_findings(report, run);
    add_trust(report, run);
    if (esf_model_fact(run->model, "classes_wanted"))
        plot_add_chosen_count_finding(report, run);
    plot_add_figure(report, "Spheres", plot_count(report, run->units));
    plot_add_figure(report, "Outliers",
                    plot_count(report, run->rows - run->unlabelled_rows - run->inside_rows));
    ESF_TRY(plot_add_common_charts(report, run));
    plot_add_class_tree(report, run);
    add_trial_agreement(report, run);
    return ESF_OK;
}
