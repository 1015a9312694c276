/* The code vectors: a small figure in each unit, and a heat map for each column. */
#include "plots/charts.h"
#include "plots/som/stars.h"

#include <math.h>

enum {
    FEW_WEDGES = 8,
    MOST_CURVE_POINTS = 32,
    MOST_HEAT_MAPS = 3 * PLOT_MOST_PANELS,
    MOST_HEAT_CELLS = 40000, /* in all, beyond the first page */
    /* In pixels. */
    NARROWEST_FIGURE = 20,
    ROOMY_FIGURE = 30
};

/* Of a figure's width. */
static const double FIGURE_REACH = 0.44, CURVE_REACH = 0.3, CURVE_WIDTH = 0.76;

/* Where there are many columns, each point is the mean of a run of them. */
static void put_curve(plot_chart *chart, const float *code, const plot_range *ranges, size_t d,
                      esf_place centre, double size) {
    const size_t points = esf_min(d, MOST_CURVE_POINTS);
    for (size_t point = 0; point < points; point++) {
        const size_t first = point * d / points, end = (point + 1) * d / points;
        double share = 0;
        for (size_t j = first; j < end; j++)
            share += plot_share_of(ranges[j], code[j]) / (double)(end - first);
        PLOT_ROW(chart,
                 centre.x + size * CURVE_WIDTH * ((double)point / (double)(points - 1) - 0.5),
                 centre.y + size * CURVE_REACH * (2 * share - 1));
    }
    plot_gap(chart);
}

void plot_add_map_codes(const plot_map *map) {
    const size_t d = map->run->columns;
    const plot_stars stars = plot_plan_stars(map);
    if (stars.count == 0)
        return;
    const bool fans = d <= PLOT_MOST_WEDGES;
    const bool wide =
        plot_map_cell_pixels(map, false) < (d <= FEW_WEDGES ? NARROWEST_FIGURE : ROOMY_FIGURE);
    const size_t step = (size_t)ceil(NARROWEST_FIGURE / plot_map_cell_pixels(map, wide));
    if (step > esf_min(map->grid.width, map->grid.height))
        return;
    const char *caption = plot_format(
        map->report, "%s, each column from its lowest to its highest on the map.%s",
        fans ? "A wedge for each column" : "A line through the columns, in their order",
        step > 1 ? plot_format(map->report, " One unit in each %zux%zu is shown.", step, step)
                 : "");
    plot_chart *chart = plot_add_map(map, &(plot_map_spec){.file = "map_codes",
                                                           .title = "Code vectors",
                                                           .caption = caption,
                                                           .fill = PLOT_FILL_PALE,
                                                           .key = stars.names,
                                                           .key_count = fans ? d : 0,
                                                           .wide = wide});
    plot_data(chart, fans ? "wedges" : "curves");
    for (size_t y = step / 2; y + (step - 1) / 2 < map->grid.height; y += step) {
        for (size_t x = step / 2; x + (step - 1) / 2 < map->grid.width; x += step) {
            const size_t unit = y * map->grid.width + x;
            const esf_place centre = esf_grid_place(&map->grid, unit);
            if (fans)
                plot_put_star(chart, map, &stars, unit, centre, FIGURE_REACH * (double)step);
            else
                put_curve(chart, map->codes + unit * d, stars.ranges, d, centre, (double)step);
        }
    }
}

static void add_page(const plot_map *map, const size_t *columns, size_t panels, size_t page,
                     const char *caption) {
    const plot_run *run = map->run;
    const float *codes = map->codes;
    const char *titles[PLOT_MOST_PANELS];
    double *values = PLOT_NEW(map->report, double, run->units, panels);
    for (size_t panel = 0; panel < panels; panel++) {
        const size_t j = columns[panel];
        titles[panel] = run->column_names[j];
        for (size_t unit = 0; values && unit < run->units; unit++)
            values[unit * panels + panel] = plot_unscale(run, j, codes[unit * run->columns + j]);
    }
    plot_add_map(
        map,
        &(plot_map_spec){.file = plot_format(map->report, "map_columns_%zu", page + 1),
                         .title = page ? "Columns over the map, continued" : "Columns over the map",
                         .caption = caption,
                         .panels = panels,
                         .panel_titles = titles,
                         .values = values});
}

void plot_add_map_columns(const plot_map *map) {
    const plot_run *run = map->run;
    if (plot_columns_are_nameless(run))
        return;
    const size_t room = esf_clamp(MOST_HEAT_CELLS / run->units, PLOT_MOST_PANELS, MOST_HEAT_MAPS);
    const size_t count = esf_min(run->columns, room);
    const size_t *columns = plot_widest_columns(map, count);
    const char *caption = plot_format(
        map->report, "Each unit's value in a column, %s.%s",
        esf_model_scaling(run->model)->scale == ESF_SCALE_UNIT ? "for rows of length 1"
                                                               : "in the data's units",
        count < run->columns
            ? plot_format(map->report, " These are the %zu of %zu columns that vary most.", count,
                          run->columns)
            : "");
    for (size_t first = 0; columns && first < count; first += PLOT_MOST_PANELS)
        add_page(map, columns + first, esf_min(count - first, PLOT_MOST_PANELS),
                 first / PLOT_MOST_PANELS, caption);
}
