#include "core/base/error.h"
#include "core/base/numbers.h"
#include "plots/charts.h"
#include "plots/compete/training.h"
#include "plots/som/canvas.h"

#include <math.h>

enum {
    CLASS_TEXT = 12 /* pixels */
};

static void add_counts(const plot_map *map) {
    const plot_run *run = map->run;
    double *counts = PLOT_NEW(map->report, double, run->units, 1);
    for (size_t unit = 0; counts && unit < run->units; unit++)
        counts[unit] = run->unit_rows[unit] ? (double)run->unit_rows[unit] : NAN;
    const plot_map_spec spec = {.file = "map_counts",
                                .title = "Rows per unit",
                                .caption = "Grey units win no row; they often lie between classes.",
                                .values = counts};
    plot_number(plot_add_map(map, &spec), "whole_numbers", true);
}

static void add_distances(const plot_map *map) {
    const plot_map_spec between_units = {
        .file = "map_neighbours",
        .title = "Neighbour distances (U-matrix)",
        .caption = "Each unit's mean distance from its neighbours. Bright ridges part classes.",
        .values = esf_model_values(map->run->model, "unit.neighbour_distance")};
    plot_add_map(map, &between_units);
    const plot_map_spec of_rows = {
        .file = "map_distances",
        .title = "Distance from rows to their unit",
        .caption = "The mean over each unit's rows. Bright units stand for their rows poorly.",
        .values = map->run->unit_distance};
    plot_add_map(map, &of_rows);
}

/* Colours repeat, so each class is named on its busiest unit. */
static void name_classes(const plot_map *map, plot_chart *chart) {
    const plot_run *run = map->run;
    const size_t named = esf_min(run->classes, PLOT_MOST_CLASSES);
    plot_data(chart, "names");
    for (size_t class_index = 0; class_index < named; class_index++) {
        size_t busiest = SIZE_MAX;
        for (size_t unit = 0; unit < run->units; unit++)
            if ((size_t)map->unit_class[unit] == class_index &&
                (busiest == SIZE_MAX || run->unit_rows[unit] > run->unit_rows[busiest]))
                busiest = unit;
        if (busiest == SIZE_MAX)
            continue;
        const esf_place place = esf_grid_place(&map->grid, busiest);
        PLOT_ROW(chart, place.x, place.y, (double)class_index, ESF_NO_CLASS);
    }
    plot_texts(chart, "names", run->class_names, named);
    plot_number(chart, "name_size", CLASS_TEXT);
}

static void add_classes(const plot_map *map) {
    const plot_run *run = map->run;
    double *classes = PLOT_NEW(map->report, double, run->units, 1);
    for (size_t unit = 0; classes && unit < run->units; unit++)
        classes[unit] = map->unit_class[unit];
    const plot_map_spec spec = {.file = "map_classes",
                                .title = "Classes of units",
                                .caption = "Numbered on their busiest "
                                           "unit. The same borders are drawn on the other maps.",
                                .fill = PLOT_FILL_CLASS,
                                .values = classes};
    name_classes(map, plot_add_map(map, &spec));
}

static void add_findings(const plot_map *map) {
    plot_report *report = map->report;
    const esf_fact *error = esf_model_fact(map->run->model, "topographic_error");
    plot_add_finding(
        report,
        plot_format(report, "A map of %zu by %zu units lays similar rows side by side.%s",
                    map->grid.width, map->grid.height,
                    error ? plot_format(report,
                                        " For %s of the training rows the two nearest units touch; "
                                        "the lower that is, the less nearness on the map means.",
                                        plot_percent(report, 1 - error->number))
                          : ""));
    plot_add_class_findings(report, map->run);
    plot_add_chosen_count_finding(report, map->run);
}

esf_status plot_som_report(plot_report *report, const plot_run *run) {
    esf_grid grid;
    ESF_TRY(esf_model_grid(run->model, &grid));
    const plot_map map = {report, run, grid, esf_model_values(run->model, "codes"),
                          esf_model_values(run->model, "unit.class")};
    add_findings(&map);
    plot_add_unit_figures(report, run);
    const esf_fact *topographic = esf_model_fact(run->model, "topographic_error");
    if (topographic)
        plot_add_figure(report, "Topographic error in training",
                        plot_quantity(report, topographic->number));
    plot_add_map_rows(&map);
    plot_add_map_codes(&map);
    ESF_TRY(plot_add_map_tree(&map));
    plot_add_class_table(report, run);
    plot_add_sample_shares(report, run);
    plot_add_class_heat_map(report, run);
    add_counts(&map);
    add_distances(&map);
    if (map.unit_class)
        add_classes(&map);
    plot_add_training_curve(report, run);
    plot_add_distances(report, run);
    plot_add_map_columns(&map);
    plot_add_class_sizes(report, run);
    plot_add_confusion(report, run);
    plot_add_oddest_rows(report, run);
    plot_add_class_means(report, run);
    return ESF_OK;
}
