/* The classes' means in each column: as a heat map, and with their spread in the data's units. */
#include "plots/charts.h"
#include "plots/grid.h"

#include <math.h>

enum {
    PANELS_ACROSS = 4,
    MOST_PANELS = 12,
    MOST_PROFILED_CLASSES = 20,
    MOST_GRID_COLUMNS = 64, /* whose names can all be read */
    MOST_COLUMNS_AT_HALF_WIDTH = 12,
    TALLEST_GRID = 900,
    GRID_FRAME_PIXELS = 200,
    TITLE_PIXELS = 40,
    PANEL_FRAME_PIXELS = 120,
    CLASS_PIXELS = 16
};

static const double DEEPEST_SHADE = 2.5; /* standard deviations */

/* The `count` columns whose class means differ most, as the network saw them, in the file's order.
 * NULL on failure. */
static const size_t *telling_columns(plot_report *report, const plot_run *run, size_t count) {
    float *keys = PLOT_NEW(report, float, run->columns, 1);
    for (size_t j = 0; keys && j < run->columns; j++)
        keys[j] = (float)-plot_spread_of(run, j).between;
    return plot_choose_columns(report, run, keys, count);
}

static const char *const *names_of(plot_report *report, const char *const *all,
                                   const size_t *columns, size_t count) {
    const char **names = columns ? PLOT_NEW(report, const char *, count, 1) : NULL;
    for (size_t i = 0; names && i < count; i++)
        names[i] = all[columns[i]];
    return names;
}

/* The end of a caption: what was left out. */
static const char *limits(plot_report *report, const plot_run *run, size_t columns, size_t all) {
    return plot_format(
        report, "%s%s%s",
        columns < all
            ? plot_format(report, " These %zu of the %s columns differ most between classes.",
                          columns, plot_count(report, all))
            : "",
        run->classes > PLOT_MOST_CLASSES ? " Only the first classes are shown." : "",
        run->profiles_are_sampled ? " Means are of a large, even sample." : "");
}

static void add_panels(plot_report *report, const plot_run *run, size_t classes, size_t panels) {
    const size_t *columns = telling_columns(report, run, panels);
    const char *const *names = names_of(report, run->column_names, columns, panels);
    if (!names)
        return;
    const size_t down = esf_divide_up(panels, PANELS_ACROSS);
    const size_t panel_height = esf_min(PANEL_FRAME_PIXELS + CLASS_PIXELS * classes, PLOT_HEIGHT);
    const plot_chart_spec spec = {
        .script = "profiles",
        .title = "Class profiles",
        .caption = plot_format(report, "Each class's mean and one standard deviation, %s.%s",
                               plot_units_of(run), limits(report, run, panels, run->columns)),
        .width = panels > 2 ? PLOT_FULL_WIDTH : 0,
        .height = panels > 2 ? TITLE_PIXELS + down * panel_height : 0};
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_number(chart, "down", (double)down);
    plot_texts(chart, "column_names", names, panels);
    plot_texts(chart, "class_names", run->class_names, classes);
    plot_data(chart, "profiles");
    for (size_t panel = 0; panel < panels; panel++) {
        const size_t j = columns[panel];
        const double overall = plot_unscale(run, j, plot_spread_of(run, j).mean);
        for (size_t c = 0; c < classes; c++) {
            const double mean = run->class_mean[c * run->columns + j];
            const double deviation = run->class_deviation[c * run->columns + j];
            PLOT_ROW(chart, (double)c, plot_unscale(run, j, mean),
                     isnan(mean) ? overall : plot_unscale(run, j, mean - deviation),
                     isnan(mean) ? overall : plot_unscale(run, j, mean + deviation));
        }
        plot_gap(chart);
        plot_gap(chart);
    }
    plot_add_class_bands(report, run, chart, classes);
}

void plot_add_class_heat_map(plot_report *report, const plot_run *run) {
    const size_t classes = esf_min(run->classes, PLOT_MOST_CLASSES);
    if (classes < 2 || run->columns < 3 || plot_columns_are_nameless(run))
        return;
    const size_t count = esf_min(run->columns, MOST_GRID_COLUMNS);
    const size_t *columns = telling_columns(report, run, count);
    const char *const *names =
        names_of(report, esf_model_scaling(run->model)->names, columns, count);
    double *shades = PLOT_NEW(report, double, classes, count);
    if (!names || !shades)
        return;
    for (size_t i = 0; i < count; i++) {
        const plot_spread spread = plot_spread_of(run, columns[i]);
        for (size_t c = 0; spread.variance > 0 && c < classes; c++)
            shades[c * count + i] = (run->class_mean[c * run->columns + columns[i]] - spread.mean) /
                                    sqrt(spread.variance);
    }
    const plot_chart_spec spec = {
        .file = "profile_grid",
        .title = "Class means in each column",
        .caption = plot_format(report, "Red is above the column's mean, and blue below it.%s",
                               limits(report, run, count, run->columns)),
        .width = count > MOST_COLUMNS_AT_HALF_WIDTH ? PLOT_FULL_WIDTH : 0,
        .height = esf_clamp(GRID_FRAME_PIXELS + CLASS_PIXELS * classes, PLOT_HEIGHT, TALLEST_GRID)};
    plot_chart *chart = plot_add_grid(report, &spec,
                                      &(plot_grid){.rows = classes,
                                                   .columns = count,
                                                   .row_names = run->class_names,
                                                   .column_names = names,
                                                   .row_label = "class",
                                                   .column_label = "",
                                                   .shade_label = "standard deviations",
                                                   .shades = shades,
                                                   .low = -DEEPEST_SHADE,
                                                   .high = DEEPEST_SHADE});
    plot_add_class_bands(report, run, chart, classes);
}

void plot_add_class_profiles(plot_report *report, const plot_run *run) {
    if (run->classes > 0 && run->classes <= MOST_PROFILED_CLASSES &&
        !plot_columns_are_nameless(run))
        add_panels(report, run, run->classes, esf_min(run->columns, MOST_PANELS));
}
