#include "core/base/error.h"
#include "core/esfera/principal.h"
#include "plots/charts.h"

#include <math.h>

enum {
    PRINCIPAL_ROUNDS = 12
};

static double total_variance(const plot_run *run, size_t count, const float *mean) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < run->columns; j++) {
            const double difference = (double)run->sample.rows[i * run->columns + j] - mean[j];
            sum += isnan(difference) ? 0 : difference * difference;
        }
    return sum / (double)count;
}

static esf_status fit_components(plot_report *report, const plot_run *run, plot_plane *plane) {
    float variance[2] = {0};
    const esf_principal principal = {.count = 2,
                                     .rounds = PRINCIPAL_ROUNDS,
                                     .mean = PLOT_NEW(report, float, run->columns, 1),
                                     .axes = PLOT_NEW(report, float, 2, run->columns),
                                     .variance = variance};
    if (!principal.mean || !principal.axes)
        return ESF_ERROR_MEMORY;
    const size_t count = run->sample.count;
    const esf_context one_thread = {.threads = 1};
    if (count > 0)
        ESF_TRY(esf_principal_axes(run->sample.rows, count, run->columns, &one_thread, &principal));
    const double total = total_variance(run, count, principal.mean);
    plane->mean = principal.mean;
    plane->axes = principal.axes;
    for (size_t axis = 0; axis < 2; axis++) {
        plane->stretch[axis] = esf_model_scaling(run->model)->distance_unit;
        plane->labels[axis] =
            plot_format(report, "principal component %zu (%.0f%% of the variance)", axis + 1,
                        total > 0 ? fmin(100, 100 * variance[axis] / total) : 0);
    }
    return ESF_OK;
}

esf_status plot_plane_fit(plot_report *report, const plot_run *run, plot_plane *plane) {
    *plane = (plot_plane){.columns = run->columns, .labels = {"", ""}};
    if (run->columns > 2)
        return fit_components(report, run, plane);
    const esf_scaling *scaling = esf_model_scaling(run->model);
    for (size_t axis = 0; axis < run->columns; axis++) {
        plane->origin[axis] = scaling->offset[axis];
        plane->stretch[axis] = 1 / scaling->factor[axis];
        plane->labels[axis] = run->column_names[axis];
    }
    return ESF_OK;
}

static double coordinate(const plot_plane *plane, const float *row, size_t axis) {
    if (!plane->axes)
        return axis < plane->columns ? row[axis] : 0;
    double sum = 0;
    for (size_t j = 0; j < plane->columns; j++)
        if (!isnan(row[j]))
            sum += ((double)row[j] - plane->mean[j]) * plane->axes[axis * plane->columns + j];
    return sum;
}

void plot_plane_place(const plot_plane *plane, const float *row, double place[2]) {
    for (size_t axis = 0; axis < 2; axis++)
        place[axis] = plane->origin[axis] + plane->stretch[axis] * coordinate(plane, row, axis);
}
