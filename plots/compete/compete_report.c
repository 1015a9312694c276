#include "core/base/error.h"
#include "core/base/numbers.h"
#include "plots/charts.h"
#include "plots/compete/training.h"

#include <math.h>

/* The charts of classes, with each unit as a class and its code as the class's mean. */
static esf_status units_as_classes(plot_report *report, const plot_run *run, plot_run *view) {
    const size_t cells = run->units * run->columns;
    const char **names = PLOT_NEW(report, const char *, run->units, 1);
    double *means = PLOT_NEW(report, double, cells, 1);
    if (!names || !means)
        return ESF_ERROR_MEMORY;
    for (size_t unit = 0; unit < run->units; unit++)
        names[unit] = plot_format(report, "%zu", unit);
    const float *codes = esf_model_tensor(run->model, "codes")->values;
    for (size_t i = 0; i < cells; i++)
        means[i] = codes[i];
    *view = *run;
    view->classes = run->units;
    view->class_names = names;
    view->class_rows = run->unit_rows;
    view->confusion = run->known_unit_rows;
    view->class_mean = means;
    view->class_deviation = PLOT_NEW(report, double, cells, 1);
    view->sample.labels.class_index = (int32_t *)run->sample.labels.unit;
    return view->class_deviation ? ESF_OK : ESF_ERROR_MEMORY;
}

esf_status plot_compete_report(plot_report *report, const plot_run *run) {
    plot_add_unit_figures(report, run);
    plot_run view;
    ESF_TRY(units_as_classes(report, run, &view));
    ESF_TRY(plot_add_common_charts(report, &view));
    plot_add_training_curve(report, run);
    return ESF_OK;
}
