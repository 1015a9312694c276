/* A unit's code as a star: a wedge for each column, from its lowest to its highest on the map. */
#ifndef ESF_PLOTS_SOM_STARS_H
#define ESF_PLOTS_SOM_STARS_H

#include "plots/som/canvas.h"

enum {
    PLOT_MOST_WEDGES = 16
};

typedef struct plot_range {
    double low, high;
} plot_range;

/* Of each column over the map's codes. NULL on failure. */
const plot_range *plot_code_ranges(const plot_map *map);
/* The `count` columns with the widest ranges, in their own order. NULL on failure. */
const size_t *plot_widest_columns(const plot_map *map, size_t count);

static inline double plot_share_of(plot_range whole, double value) {
    return whole.high > whole.low ? (value - whole.low) / (whole.high - whole.low) : 0.5;
}

typedef struct plot_stars {
    size_t count; /* of wedges; 0 on failure */
    const size_t *columns;
    const char *names[PLOT_MOST_WEDGES];
    const plot_range *ranges;
} plot_stars;

plot_stars plot_plan_stars(const plot_map *map);
/* A row for each wedge: x, y, radius, first and last angle, colour. */
void plot_put_star(plot_chart *chart, const plot_map *map, const plot_stars *stars, size_t unit,
                   esf_place centre, double radius);

#endif
