#include "plots/som/stars.h"

#include "plots/columns.h"

static const double SHORTEST_WEDGE = 0.13; /* of the longest */

const plot_range *plot_code_ranges(const plot_map *map) {
    const size_t d = map->run->columns;
    plot_range *ranges = PLOT_NEW(map->report, plot_range, d, 1);
    for (size_t unit = 0; ranges && unit < map->run->units; unit++) {
        for (size_t j = 0; j < d; j++) {
            const double cell = map->codes[unit * d + j];
            ranges[j].low = unit == 0 || cell < ranges[j].low ? cell : ranges[j].low;
            ranges[j].high = unit == 0 || cell > ranges[j].high ? cell : ranges[j].high;
        }
    }
    return ranges;
}

const size_t *plot_widest_columns(const plot_map *map, size_t count) {
    const size_t d = map->run->columns;
    const plot_range *ranges = plot_code_ranges(map);
    float *narrowness = PLOT_NEW(map->report, float, d, 1);
    for (size_t j = 0; ranges && narrowness && j < d; j++)
        narrowness[j] = (float)(ranges[j].low - ranges[j].high);
    return plot_choose_columns(map->report, map->run, narrowness, count);
}

plot_stars plot_plan_stars(const plot_map *map) {
    const size_t count = esf_min(map->run->columns, PLOT_MOST_WEDGES);
    plot_stars stars = {.columns = plot_widest_columns(map, count),
                        .ranges = plot_code_ranges(map)};
    for (; stars.columns && stars.ranges && stars.count < count; stars.count++)
        stars.names[stars.count] = plot_plain_name(map->run, stars.columns[stars.count]);
    return stars;
}

void plot_put_star(plot_chart *chart, const plot_map *map, const plot_stars *stars, size_t unit,
                   esf_place centre, double radius) {
    for (size_t wedge = 0; wedge < stars->count; wedge++) {
        const size_t j = stars->columns[wedge];
        const double angle = 360 / (double)stars->count;
        const double share =
            plot_share_of(stars->ranges[j], map->codes[unit * map->run->columns + j]);
        PLOT_ROW(chart, centre.x, centre.y,
                 radius * (SHORTEST_WEDGE + (1 - SHORTEST_WEDGE) * share), angle * (double)wedge,
                 angle * (double)(wedge + 1), (double)wedge);
    }
}
