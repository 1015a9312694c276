#include "core/base/error.h"
#include "core/model/model.h"
#include "core/som/saved_map.h"
#include "plots/charts.h"
#include "plots/compete/training.h"
#include "plots/som/canvas.h"

#include <math.h>

enum {
    MOST_KEYED_CLASSES = 20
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

static void add_classes(const plot_map *map) {
    const plot_run *run = map->run;
    double *classes = PLOT_NEW(map->report, double, run->units, 1);
    for (size_t unit = 0; classes && unit < run->units; unit++)
        classes[unit] = map->unit_class[unit];
    const plot_map_spec spec = {
        .file = "map_classes",
        .title = "Classes of units",
        .caption = "Grouped by Ward's rule. The same borders are drawn on the other maps.",
        .fill = PLOT_FILL_CLASS,
        .values = classes,
        .key = run->class_names,
        .key_count = run->classes <= MOST_KEYED_CLASSES ? run->classes : 0};
    plot_add_map(map, &spec);
}

esf_status plot_som_report(plot_report *report, const plot_run *run) {
    esf_map_codes saved;
    ESF_TRY(esf_saved_map(run->model, &saved));
    const plot_map map = {report, run, saved.grid, esf_model_values(run->model, "unit.class")};
    plot_add_unit_figures(report, run);
    const esf_fact *topographic = esf_model_fact(run->model, "topographic_error");
    if (topographic)
        plot_add_figure(report, "Topographic error in training",
                        plot_quantity(report, topographic->number));
    plot_add_map_rows(&map);
    plot_add_map_codes(&map);
    add_counts(&map);
    add_distances(&map);
    if (map.unit_class)
        add_classes(&map);
    plot_add_training_curve(report, run);
    plot_add_distances(report, run);
    plot_add_map_columns(&map);
    plot_add_class_sizes(report, run);
    plot_add_confusion(report, run);
    plot_add_class_table(report, run);
    return ESF_OK;
}
