#include "plots/som/canvas.h"

#include "plots/charts.h"

#include <math.h>

enum {
    HEXAGON_CORNERS = 6,
    MOST_SVG_CELLS = 1200,
    /* Beyond these, units are skipped. */
    MOST_CELLS_A_SIDE = 200,
    MOST_CELLS_A_SIDE_OF_A_PANEL = 64,
    /* In pixels. */
    SMALLEST_SHAPE = 8, /* smaller cells become the dots of an image, which is far quicker */
    SIDE_ROOM = 150,
    ROOM_ABOVE_AND_BELOW = 80,
    TALLEST_MAP = 400,
    TALLEST_WIDE_MAP = 820,
    LOWEST_MAP = 120,
    KEY_LINE = 19
};

/* From a hexagon's centre to its top corner; its side is as long. */
static const double CORNER = 0.57735;

static esf_place extent(const esf_grid *grid) {
    const bool hexagonal = grid->topology == ESF_TOPOLOGY_HEX;
    return (esf_place){(double)grid->width + (hexagonal && grid->height > 1 ? 0.5 : 0),
                       esf_grid_place(grid, esf_grid_units(grid) - 1).y +
                           (hexagonal ? 2 * CORNER : 1)};
}

static double cell_pixels(const esf_grid *grid, double width, double tallest) {
    const esf_place size = extent(grid);
    return fmin(width / size.x, tallest / size.y);
}

double plot_map_cell_pixels(const plot_map *map, bool wide) {
    return cell_pixels(&map->grid, (wide ? PLOT_FULL_WIDTH : PLOT_HALF_WIDTH) - SIDE_ROOM,
                       wide ? TALLEST_WIDE_MAP : TALLEST_MAP);
}

typedef struct {
    const esf_grid *grid;
    bool image, hexagons;
    size_t step_across, step_up;
} cell_style;

static cell_style choose_style(const esf_grid *grid, size_t panels, double pixels) {
    const size_t most = panels > 1 ? MOST_CELLS_A_SIDE_OF_A_PANEL : MOST_CELLS_A_SIDE;
    const bool small = pixels < SMALLEST_SHAPE;
    return (cell_style){.grid = grid,
                        .image = small && grid->width > 1 && grid->height > 1,
                        .hexagons = !small && grid->topology == ESF_TOPOLOGY_HEX,
                        .step_across = small ? esf_divide_up(grid->width, most) : 1,
                        .step_up = small ? esf_divide_up(grid->height, most) : 1};
}

/* Three decimals keep the chart's data short. */
static double rounded(double coordinate) {
    return round(coordinate * 1000) / 1000;
}

static void put_cell(plot_chart *chart, const cell_style *style, size_t unit, const double *values,
                     size_t count) {
    static const esf_place corners[HEXAGON_CORNERS] = {{0, 1},  {0.5, 0.5},   {0.5, -0.5},
                                                       {0, -1}, {-0.5, -0.5}, {-0.5, 0.5}};
    esf_place centre = esf_grid_place(style->grid, unit);
    if (style->image && style->grid->topology == ESF_TOPOLOGY_HEX)
        centre.x = floor(centre.x) + 0.25; /* an image cannot shift its odd rows */
    const bool hexagon = style->hexagons;
    double row[2 + PLOT_MOST_PANELS];
    for (size_t i = 0; i < count; i++)
        row[2 + i] = values ? values[i] : NAN;
    for (size_t corner = 0; corner < (hexagon ? HEXAGON_CORNERS : 1); corner++) {
        row[0] = rounded(centre.x + (hexagon ? corners[corner].x : 0));
        row[1] = rounded(centre.y + (hexagon ? corners[corner].y * CORNER : 0));
        plot_row(chart, row, 2 + count);
    }
    if (hexagon)
        plot_gap(chart);
}

static void put_cells(plot_chart *chart, const cell_style *style, const double *values,
                      size_t panels, bool blank) {
    const esf_grid *grid = style->grid;
    size_t count = 0;
    plot_data(chart, blank ? "blanks" : "cells");
    for (size_t y = 0; y < grid->height; y += style->step_up) {
        for (size_t x = 0; x < grid->width; x += style->step_across) {
            const size_t unit = y * grid->width + x;
            if (blank != (!style->image && (!values || isnan(values[unit * panels]))))
                continue;
            put_cell(chart, style, unit, values ? values + unit * panels : NULL,
                     blank ? 0 : panels);
            count++;
        }
    }
    plot_number(chart, blank ? "blank_count" : "cell_count", (double)count);
}

/* The edge between two neighbours, unless they meet round the back of a torus. */
static void put_edge(plot_chart *chart, const esf_grid *grid, size_t unit, size_t other) {
    const esf_place from = esf_grid_place(grid, unit);
    const esf_place to = esf_grid_place(grid, other);
    const esf_place step = {to.x - from.x, to.y - from.y};
    const double side = grid->topology == ESF_TOPOLOGY_HEX ? CORNER : 1;
    if (step.x * step.x + step.y * step.y < 2)
        PLOT_ROW(chart, rounded(from.x + (step.x + side * step.y) / 2),
                 rounded(from.y + (step.y - side * step.x) / 2), rounded(-side * step.y),
                 rounded(side * step.x));
}

static void put_borders(plot_chart *chart, const plot_map *map) {
    plot_data(chart, "borders");
    for (size_t unit = 0; map->unit_class && unit < esf_grid_units(&map->grid); unit++) {
        uint32_t neighbours[ESF_MOST_NEIGHBOURS];
        const size_t count = esf_grid_neighbours(&map->grid, unit, neighbours);
        for (size_t i = 0; i < count; i++)
            if (neighbours[i] > unit && map->unit_class[neighbours[i]] != map->unit_class[unit])
                put_edge(chart, &map->grid, unit, neighbours[i]);
    }
}

static void put_shape(plot_chart *chart, const cell_style *style) {
    const esf_grid *grid = style->grid;
    const esf_place size = extent(grid);
    plot_number(chart, "map_width", size.x);
    plot_number(chart, "map_height", size.y);
    plot_number(chart, "grid_width", (double)grid->width);
    plot_number(chart, "grid_height", (double)grid->height);
    plot_number(chart, "pitch", esf_grid_place(grid, grid->width).y);
    plot_number(chart, "hexagons", style->hexagons);
    plot_number(chart, "as_image", style->image);
    plot_number(chart, "step_across", (double)style->step_across);
    plot_number(chart, "step_up", (double)style->step_up);
}

plot_chart *plot_add_map(const plot_map *map, const plot_map_spec *spec) {
    const esf_grid *grid = &map->grid;
    const size_t panels = esf_max(spec->panels, 1);
    const size_t across = panels <= 4 ? panels : panels <= 6 || panels == 9 ? 3 : 4;
    const size_t down = esf_divide_up(panels, across);
    const bool wide = spec->wide || panels > 1;
    const double pixels =
        panels > 1 ? cell_pixels(grid, (double)PLOT_FULL_WIDTH / (double)across - SIDE_ROOM * 0.6,
                                 TALLEST_MAP)
                   : plot_map_cell_pixels(map, wide);
    const double panel_height =
        fmax(pixels * extent(grid).y, (double)esf_max(LOWEST_MAP, KEY_LINE * spec->key_count));
    const double room = ROOM_ABOVE_AND_BELOW * (spec->panel_titles ? 0.5 * (double)(down + 1) : 1);
    const plot_chart_spec chart_spec = {
        .script = "map",
        .file = spec->file,
        .title = spec->title,
        .caption = spec->caption,
        .width = wide ? PLOT_FULL_WIDTH : PLOT_HALF_WIDTH,
        .height = (size_t)(panel_height * (double)down + room),
        .image = esf_grid_units(grid) * panels > MOST_SVG_CELLS ? PLOT_PNG : PLOT_SVG};
    plot_chart *chart = plot_add_chart(map->report, &chart_spec);
    const cell_style style = choose_style(grid, panels, pixels);
    put_shape(chart, &style);
    plot_number(chart, "fill", spec->fill);
    plot_number(chart, "panels_across", (double)across);
    plot_number(chart, "panels_down", (double)down);
    plot_number(chart, "titled", spec->panel_titles != NULL);
    plot_texts(chart, "panel_titles", spec->panel_titles, spec->panel_titles ? panels : 0);
    plot_number(chart, "key_line", KEY_LINE);
    plot_number(chart, "key_count", (double)spec->key_count);
    plot_texts(chart, "key_names", spec->key, spec->key_count);
    put_cells(chart, &style, spec->values, panels, false);
    put_cells(chart, &style, spec->values, panels, true);
    put_borders(chart, map);
    const bool has_cards = plot_add_unit_cards(map->report, map->run);
    for (size_t unit = 0; has_cards && unit < map->run->units; unit++) {
        const esf_place place = esf_grid_place(grid, unit);
        plot_add_spot(
            chart, &(plot_spot){PLOT_A_UNIT, unit, .x = rounded(place.x), .y = rounded(place.y)});
    }
    return chart;
}
