/* What sets the classes apart: their profiles, as charts and as a table. */
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "plots/charts.h"
#include "plots/grid.h"

#include <math.h>

enum {
    PANELS_ACROSS = 4,
    MOST_PANELS = 12,
    MOST_CLASSES_FOR_ALL_PANELS = 16,
    MOST_GRID_CELLS = 40000,
    MOST_GRID_COLUMNS = 1000,
    MOST_TABLE_COLUMNS = 6,
    TITLE_PIXELS = 40,
    PANEL_FRAME_PIXELS = 120,
    CLASS_PIXELS = 16
};

static const double DEEPEST_SHADE = 2.5; /* standard deviations */

typedef struct {
    double mean, variance;
    double between; /* the part of the variance that lies between classes */
} column_spread;

static column_spread spread_of(const plot_run *run, size_t column) {
    double rows = 0, sum = 0, between = 0, within = 0;
    for (size_t c = 0; c < run->classes; c++)
        if (!isnan(run->class_mean[c * run->columns + column])) {
            rows += (double)run->class_rows[c];
            sum += (double)run->class_rows[c] * run->class_mean[c * run->columns + column];
        }
    if (rows == 0)
        return (column_spread){0};
    for (size_t c = 0; c < run->classes; c++) {
        const double shift = run->class_mean[c * run->columns + column] - sum / rows;
        const double deviation = run->class_deviation[c * run->columns + column];
        if (!isnan(shift)) {
            between += (double)run->class_rows[c] * shift * shift;
            within += (double)run->class_rows[c] * deviation * deviation;
        }
    }
    return (column_spread){sum / rows, (between + within) / rows, between / rows};
}

const size_t *plot_choose_columns(plot_report *report, const plot_run *run, const float *keys,
                                  size_t count) {
    uint32_t *order = PLOT_NEW(report, uint32_t, run->columns, 1);
    bool *wanted = PLOT_NEW(report, bool, run->columns, 1);
    size_t *chosen = PLOT_NEW(report, size_t, count, 1);
    if (!keys || !order || !wanted || !chosen ||
        esf_sort_order(keys, run->columns, order) != ESF_OK)
        return NULL;
    for (size_t place = 0; place < count; place++)
        wanted[order[place]] = true;
    for (size_t j = 0, place = 0; j < run->columns; j++)
        if (wanted[j])
            chosen[place++] = j;
    return chosen;
}

/* The `count` columns whose class means differ most, as the network saw them, in the file's order.
 * NULL on failure. */
static const size_t *telling_columns(plot_report *report, const plot_run *run, size_t count) {
    float *keys = PLOT_NEW(report, float, run->columns, 1);
    for (size_t j = 0; keys && j < run->columns; j++)
        keys[j] = (float)-spread_of(run, j).between;
    return plot_choose_columns(report, run, keys, count);
}

static const char *const *column_names(plot_report *report, const plot_run *run,
                                       const size_t *columns, size_t count) {
    const char **names = columns ? PLOT_NEW(report, const char *, count, 1) : NULL;
    for (size_t i = 0; names && i < count; i++)
        names[i] = run->column_names[columns[i]];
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

static const char *units_of(const plot_run *run) {
    return esf_model_scaling(run->model)->scale == ESF_SCALE_UNIT ? "of rows scaled to length 1"
           : esf_model_scaling(run->model)->features ? "in the data's units or as shares of rows"
                                                     : "in the data's units";
}

static void add_panels(plot_report *report, const plot_run *run, size_t classes, size_t panels) {
    const size_t *columns = telling_columns(report, run, panels);
    const char *const *names = column_names(report, run, columns, panels);
    if (!names)
        return;
    const size_t down = esf_divide_up(panels, PANELS_ACROSS);
    const size_t panel_height = esf_min(PANEL_FRAME_PIXELS + CLASS_PIXELS * classes, PLOT_HEIGHT);
    const plot_chart_spec spec = {
        .script = "profiles",
        .title = "Class profiles",
        .caption = plot_format(report, "Each class's mean and one standard deviation, %s.%s",
                               units_of(run), limits(report, run, panels, run->columns)),
        .width = panels > 2 ? PLOT_FULL_WIDTH : 0,
        .height = panels > 2 ? TITLE_PIXELS + down * panel_height : 0};
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_number(chart, "down", (double)down);
    plot_texts(chart, "column_names", names, panels);
    plot_texts(chart, "class_names", run->class_names, classes);
    plot_data(chart, "profiles");
    for (size_t panel = 0; panel < panels; panel++) {
        const size_t j = columns[panel];
        const double overall = plot_unscale(run, j, spread_of(run, j).mean);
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
}

static void add_profile_grid(plot_report *report, const plot_run *run, size_t classes) {
    const size_t count =
        esf_min(run->columns, esf_min(MOST_GRID_COLUMNS, MOST_GRID_CELLS / classes));
    const size_t *columns = telling_columns(report, run, count);
    const char *const *names = column_names(report, run, columns, count);
    double *shades = PLOT_NEW(report, double, classes, count);
    if (!names || !shades)
        return;
    for (size_t i = 0; i < count; i++) {
        const column_spread spread = spread_of(run, columns[i]);
        for (size_t c = 0; spread.variance > 0 && c < classes; c++)
            shades[c * count + i] = (run->class_mean[c * run->columns + columns[i]] - spread.mean) /
                                    sqrt(spread.variance);
    }
    const plot_chart_spec spec = {
        .file = "profile_grid",
        .title = "Class means in each column",
        .caption = plot_format(report, "Red is above the column's mean, and blue below it.%s",
                               limits(report, run, count, run->columns)),
        .width = PLOT_FULL_WIDTH};
    plot_add_grid(report, &spec,
                  &(plot_grid){.rows = classes,
                               .columns = count,
                               .row_names = run->class_names,
                               .column_names = names,
                               .row_label = "class",
                               .column_label = "column",
                               .shade_label = "standard deviations",
                               .shades = shades,
                               .low = -DEEPEST_SHADE,
                               .high = DEEPEST_SHADE});
}

void plot_add_class_profiles(plot_report *report, const plot_run *run) {
    const size_t classes = esf_min(run->classes, PLOT_MOST_CLASSES);
    if (classes == 0)
        return;
    const size_t panels =
        esf_min(run->columns, classes > MOST_CLASSES_FOR_ALL_PANELS ? PANELS_ACROSS : MOST_PANELS);
    add_panels(report, run, classes, panels);
    if (panels < run->columns && classes > 1)
        add_profile_grid(report, run, classes);
}

static const char *commonest_known(plot_report *report, const plot_run *run, size_t class_index) {
    const uint64_t *counts = run->confusion + class_index;
    size_t best = 0;
    uint64_t total = 0;
    for (size_t known = 0; known < run->known_classes; known++) {
        total += counts[known * run->classes];
        best = counts[known * run->classes] > counts[best * run->classes] ? known : best;
    }
    return total ? plot_format(report, "%s (%.0f%%)", run->known_names[best],
                               100 * (double)counts[best * run->classes] / (double)total)
                 : "–";
}

/* With enough digits to tell classes apart in a column far from zero, such as a latitude. */
static const char *mean_text(plot_report *report, const plot_run *run, size_t column, double mean,
                             double deviation) {
    const double value = plot_unscale(run, column, mean);
    const double spread = deviation / esf_model_scaling(run->model)->factor[column];
    const double digits = ceil(esf_log(fabs(value / spread)) / M_LN10) + 2;
    if (spread > 0 && digits > 4 && (fabs(value) < 1e3 || spread < 1e2))
        return plot_format(report, "%.*g", (int)fmin(digits, 15), value);
    return plot_quantity(report, value);
}

/* The table has one column for all the levels of a category. */
static const size_t *table_columns(plot_report *report, const plot_run *run, size_t *count) {
    const esf_scaling *scaling = esf_model_scaling(run->model);
    float *keys = PLOT_NEW(report, float, run->columns, 1);
    *count = 0;
    for (size_t j = 0, end; keys && j < run->columns; j = end) {
        end = j + esf_max(esf_scaling_levels(scaling, j), 1);
        for (size_t i = j; i < end; i++) {
            keys[i] = i > j ? INFINITY : 0;
            keys[j] -= (float)spread_of(run, i).between;
        }
        ++*count;
    }
    return plot_choose_columns(report, run, keys, esf_min(*count, MOST_TABLE_COLUMNS));
}

static const char *commonest_level(plot_report *report, const plot_run *run, size_t class_index,
                                   size_t first) {
    const esf_scaling *scaling = esf_model_scaling(run->model);
    const char *level = NULL;
    double most = 0;
    for (size_t j = first, end = first + esf_scaling_levels(scaling, first); j < end; j++) {
        const double share = plot_unscale(run, j, run->class_mean[class_index * run->columns + j]);
        level = share > most ? scaling->features[j].level : level;
        most = fmax(most, share);
    }
    return !level ? "–"
           : scaling->scale == ESF_SCALE_UNIT
               ? level
               : plot_format(report, "%s (%.0f%%)", level, 100 * most);
}

void plot_add_class_table(plot_report *report, const plot_run *run) {
    const esf_scaling *scaling = esf_model_scaling(run->model);
    size_t all = 0;
    const size_t *columns = run->classes ? table_columns(report, run, &all) : NULL;
    if (!columns)
        return;
    const size_t count = esf_min(all, MOST_TABLE_COLUMNS);
    const char *names[MOST_TABLE_COLUMNS];
    double deviations[MOST_TABLE_COLUMNS];
    for (size_t i = 0; i < count; i++) {
        const size_t j = columns[i];
        names[i] =
            esf_scaling_levels(scaling, j) ? scaling->features[j].column : run->column_names[j];
        deviations[i] = sqrt(spread_of(run, j).variance);
    }
    plot_add_table(report, "Classes",
                   plot_format(report, "Each class's size and means, %s.%s", units_of(run),
                               limits(report, run, count, all)),
                   (run->confusion ? 4 : 3) + count);
    PLOT_CELLS(report, "Class", "Rows", "Share");
    if (run->confusion)
        PLOT_CELLS(report, "Commonest label");
    plot_cells(report, names, count);
    const double labelled = plot_labelled_rows(run);
    for (size_t c = 0; c < esf_min(run->classes, PLOT_MOST_CLASSES); c++) {
        PLOT_CELLS(report, run->class_names[c], plot_count(report, run->class_rows[c]),
                   plot_format(report, "%.1f%%", 100 * (double)run->class_rows[c] / labelled));
        if (run->confusion)
            PLOT_CELLS(report, commonest_known(report, run, c));
        for (size_t i = 0; i < count; i++) {
            const double mean = run->class_mean[c * run->columns + columns[i]];
            PLOT_CELLS(report, esf_scaling_levels(scaling, columns[i])
                                   ? commonest_level(report, run, c, columns[i])
                                   : mean_text(report, run, columns[i], mean, deviations[i]));
        }
    }
}
