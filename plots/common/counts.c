/* Charts of how many rows fall where. */
#include "core/base/numbers.h"
#include "plots/charts.h"
#include "plots/grid.h"

#include <math.h>

enum {
    DISTANCE_BINS = 40,
    MOST_BARS = 1000,
    MOST_LYING_BARS = 20,
    MOST_CLASSES_AT_HALF_WIDTH = 24
};

/* At least: past the score that makes an outlier. */
static const double SCORES_SHOWN = 1.6;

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
    const bool lying = shown <= MOST_LYING_BARS;
    plot_number(chart, "lying", lying);
    plot_add_class_cards(report, run);
    for (size_t i = 0; i < shown; i++)
        plot_add_spot(chart, &(plot_spot){PLOT_A_CLASS, i, .x = lying ? NAN : (double)i,
                                          .y = lying ? (double)i : NAN});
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
    plot_chart *chart = plot_add_confusion_grid(
        report, spec, grid,
        &(plot_confusion){run->confusion, run->classes, order, .known_across = true,
                          .most_at_half_width = MOST_CLASSES_AT_HALF_WIDTH});
    plot_add_class_bands(report, run, chart, grid.rows);
}

static double oddness(const esf_labels *labels, size_t i) {
    return labels->outlier ? labels->outlier[i] : labels->distance[i];
}

static const char *distance_label(plot_report *report, const plot_run *run) {
    const esf_scale scale = esf_model_scaling(run->model)->scale;
    return scale == ESF_SCALE_NONE
               ? "distance, in the data's units"
               : plot_format(report, "distance, after %s scaling", esf_scale_name(scale));
}

void plot_add_distances(plot_report *report, const plot_run *run) {
    const esf_labels *labels = &run->sample.labels;
    const size_t count = run->sample.even_count;
    double *sorted = PLOT_NEW(report, double, count, 1);
    if (!labels->distance || !sorted || count == 0)
        return;
    for (size_t i = 0; i < count; i++)
        sorted[i] = oddness(labels, i);
    double least, end;
    plot_bulk_range(sorted, count, &least, &end);
    end = labels->outlier ? fmax(end, SCORES_SHOWN) : end;
    if (end == 0 || isinf(end))
        return;
    double shares[DISTANCE_BINS][2] = {{0}};
    for (size_t i = 0; i < count; i++) {
        const double bin = fmin(oddness(labels, i) / end * DISTANCE_BINS, DISTANCE_BINS - 1);
        shares[(size_t)bin][labels->inside && !labels->inside[i]] += 100 / (double)count;
    }
    const char *about =
        labels->outlier
            ? "Higher is odder, and above 1 makes an outlier."
            : plot_format(report, "The mean is %s and the largest %s; far rows are unusual ones.",
                          plot_quantity(report, run->mean_distance),
                          plot_quantity(report, run->largest_distance));
    const plot_chart_spec spec = {
        .script = "distances",
        .title = labels->outlier ? "Outlier scores" : "Distance to the nearest prototype",
        .caption =
            plot_format(report, "%s%s", about,
                        sorted[count - 1] > end ? " The last bar has all beyond it too." : "")};
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_text(chart, "x_label", labels->outlier ? "outlier score" : distance_label(report, run));
    plot_number(chart, "has_spheres", labels->inside != NULL);
    plot_number(chart, "largest", end);
    plot_data(chart, "bins");
    for (size_t bin = 0; bin < DISTANCE_BINS; bin++)
        PLOT_ROW(chart, ((double)bin + 0.5) * end / DISTANCE_BINS, shares[bin][0], shares[bin][1]);
}
