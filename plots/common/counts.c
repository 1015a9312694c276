/* Charts of how many rows fall where. */
#include "core/base/numbers.h"
#include "plots/charts.h"
#include "plots/grid.h"

#include <math.h>

enum {
    DISTANCE_BINS = 40,
    MOST_BARS = 1000,
    MOST_CLASSES_AT_HALF_WIDTH = 24
};

void plot_add_class_sizes(plot_report *report, const plot_run *run) {
    if (run->classes == 0)
        return;
    const size_t shown = esf_min(run->classes, MOST_BARS);
    const plot_chart_spec spec = {
        .script = "class_sizes",
        .title = "Class sizes",
        .caption = shown < run->classes
                       ? plot_format(report, "Rows in each of the first %zu classes.", shown)
                       : "Rows in each class, counted over the whole table."};
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_texts(chart, "class_names", run->class_names, shown);
    plot_number(chart, "rows", plot_labelled_rows(run));
    plot_data(chart, "sizes");
    for (size_t i = 0; i < shown; i++)
        PLOT_ROW(chart, (double)i, (double)run->class_rows[i]);
}

/* The known classes that have rows, in the order of the classes that hold most of them, so that
 * agreement shows as a diagonal. Returns how many. */
static size_t order_known_classes(plot_report *report, const plot_run *run, size_t *order) {
    const size_t known_classes = run->known_classes;
    size_t *home = PLOT_NEW(report, size_t, known_classes, 1);
    uint64_t *totals = PLOT_NEW(report, uint64_t, known_classes, 1);
    if (!home || !totals)
        return 0;
    for (size_t row = 0; row < run->classes; row++)
        for (size_t known = 0; known < known_classes; known++) {
            const uint64_t count = run->confusion[known * run->classes + row];
            totals[known] += count;
            if (count > run->confusion[known * run->classes + home[known]])
                home[known] = row;
        }
    const bool keep_order = esf_model_class_names(run->model, NULL) > 0;
    size_t placed = 0;
    for (size_t row = 0; row < (keep_order ? 1 : run->classes); row++)
        for (size_t known = 0; known < known_classes && placed < PLOT_MOST_CLASSES; known++)
            if (totals[known] && (keep_order || home[known] == row))
                order[placed++] = known;
    return placed;
}

void plot_add_confusion(plot_report *report, const plot_run *run) {
    if (!run->confusion)
        return;
    size_t order[PLOT_MOST_CLASSES];
    const char *names[PLOT_MOST_CLASSES];
    const size_t columns = order_known_classes(report, run, order);
    if (columns == 0)
        return;
    for (size_t column = 0; column < columns; column++)
        names[column] = run->known_names[order[column]];
    const bool cut = esf_max(run->classes, run->known_classes) > PLOT_MOST_CLASSES;
    const plot_chart_spec spec = {
        .file = "confusion",
        .title = "Classes against the known labels",
        .caption = plot_format(report, "One dark cell in each row and column is full agreement.%s",
                               cut ? " Only the first classes and labels are shown." : "")};
    const plot_grid grid = {.rows = esf_min(run->classes, PLOT_MOST_CLASSES),
                            .columns = columns,
                            .row_names = run->class_names,
                            .column_names = names,
                            .row_label = "class",
                            .column_label = run->known_name,
                            .shade_label = "% of the label's rows"};
    plot_add_confusion_grid(report, spec, grid,
                            &(plot_confusion){run->confusion, run->classes, order,
                                              .known_across = true,
                                              .most_at_half_width = MOST_CLASSES_AT_HALF_WIDTH});
}

void plot_add_distances(plot_report *report, const plot_run *run) {
    const plot_sample *sample = &run->sample;
    if (!sample->labels.distance)
        return;
    double largest = 0;
    for (size_t i = 0; i < sample->even_count; i++)
        largest = fmax(largest, sample->labels.distance[i]);
    if (largest == 0 || isinf(largest))
        return;
    double shares[DISTANCE_BINS][2] = {{0}};
    for (size_t i = 0; i < sample->even_count; i++) {
        const double bin =
            fmin(sample->labels.distance[i] / largest * DISTANCE_BINS, DISTANCE_BINS - 1);
        const bool outside = sample->labels.inside && !sample->labels.inside[i];
        shares[(size_t)bin][outside] += 100 / (double)sample->even_count;
    }
    const plot_chart_spec spec = {
        .script = "distances",
        .title = "Distance to the nearest prototype",
        .caption =
            plot_format(report, "The mean is %s and the largest %s; far rows are unusual ones.",
                        plot_quantity(report, run->mean_distance),
                        plot_quantity(report, run->largest_distance))};
    plot_chart *chart = plot_add_chart(report, &spec);
    const esf_scale scale = esf_model_scaling(run->model)->scale;
    plot_text(chart, "x_label",
              scale == ESF_SCALE_NONE
                  ? "distance, in the data's units"
                  : plot_format(report, "distance, after %s scaling", esf_scale_name(scale)));
    plot_number(chart, "has_spheres", sample->labels.inside != NULL);
    plot_number(chart, "largest", largest);
    plot_data(chart, "bins");
    for (size_t bin = 0; bin < DISTANCE_BINS; bin++)
        PLOT_ROW(chart, ((double)bin + 0.5) * largest / DISTANCE_BINS, shares[bin][0],
                 shares[bin][1]);
}
