/* The units' minimum spanning tree, with a star for each, as cytometry publishes its maps. */
#include "core/base/error.h"
#include "core/esfera/embedding.h"
#include "plots/charts.h"
#include "plots/som/stars.h"

#include <math.h>

enum {
    FEWEST_UNITS = 4,
    MOST_UNITS = 400,
    MOST_SVG_UNITS = 150,
    MOST_KEYED_CLASSES = 20,
    PARTING_SWEEPS = 60,
    /* In pixels. The chart's axes count them too. */
    WIDTH = 930,
    HEIGHT = 760,
    TITLE_ROOM = 46,
    LARGEST_RADIUS = 34
};

static const double SMALLEST_NODE = 0.5; /* of the largest one's radius */
static const double NODE_COVER = 0.14;   /* the share of the picture that nodes may take */
static const double HALO = 1.35;         /* the class's disc, in radii of the star */

typedef struct {
    esf_place centre;
    double radius; /* of the halo */
} node;

static void size_nodes(const plot_run *run, node *nodes) {
    double most = 1, area = 0;
    for (size_t unit = 0; unit < run->units; unit++)
        most = fmax(most, (double)run->unit_rows[unit]);
    for (size_t unit = 0; unit < run->units; unit++) {
        nodes[unit].radius =
            SMALLEST_NODE + (1 - SMALLEST_NODE) * sqrt((double)run->unit_rows[unit] / most);
        area += M_PI * nodes[unit].radius * nodes[unit].radius;
    }
    for (size_t unit = 0; unit < run->units; unit++)
        nodes[unit].radius *= fmin(sqrt(NODE_COVER * WIDTH * HEIGHT / area), LARGEST_RADIUS);
}

static void spread_over_picture(const float *plane, size_t count, node *nodes) {
    plot_range x = {plane[0], plane[0]}, y = {plane[1], plane[1]};
    for (const float *place = plane; place < plane + 2 * count; place += 2) {
        x = (plot_range){fmin(x.low, place[0]), fmax(x.high, place[0])};
        y = (plot_range){fmin(y.low, place[1]), fmax(y.high, place[1])};
    }
    y = (plot_range){y.low - 0.5, y.high + 0.5}; /* lest a straight tree's wobble fill the height */
    for (size_t i = 0; i < count; i++)
        nodes[i].centre = (esf_place){
            LARGEST_RADIUS + (WIDTH - 2 * LARGEST_RADIUS) * plot_share_of(x, plane[2 * i]),
            LARGEST_RADIUS + (HEIGHT - 2 * LARGEST_RADIUS) * plot_share_of(y, plane[2 * i + 1])};
}

static void nudge(node *moved, double dx, double dy) {
    moved->centre.x = fmin(fmax(moved->centre.x + dx, moved->radius), WIDTH - moved->radius);
    moved->centre.y = fmin(fmax(moved->centre.y + dy, moved->radius), HEIGHT - moved->radius);
}

static void part_nodes(node *nodes, size_t count) {
    for (size_t sweep = 0; sweep < PARTING_SWEEPS; sweep++)
        for (node *a = nodes; a < nodes + count; a++)
            for (node *b = nodes; b < a; b++) {
                const double dx = a->centre.x - b->centre.x, dy = a->centre.y - b->centre.y;
                const double gap = sqrt(dx * dx + dy * dy),
                             overlap = a->radius + b->radius + 1 - gap;
                if (overlap <= 0 || gap == 0)
                    continue;
                nudge(a, dx * overlap / gap / 2, dy * overlap / gap / 2);
                nudge(b, -dx * overlap / gap / 2, -dy * overlap / gap / 2);
            }
}

static void draw(const plot_map *map, const node *nodes, const uint32_t *parent) {
    const plot_run *run = map->run;
    const plot_stars stars = plot_plan_stars(map);
    const plot_chart_spec spec = {
        .script = "unit_tree",
        .file = "map_tree",
        .title = "The units' minimum spanning tree",
        .caption = plot_format(
            map->report,
            "Lines join the most similar units, and larger ones have more rows. A "
            "star has a wedge for each %s, from its lowest to its highest on the map.%s",
            stars.count < run->columns ? "of the columns that vary most" : "column",
            map->unit_class ? " Its rim shows the class." : ""),
        .width = PLOT_FULL_WIDTH,
        .height = HEIGHT + TITLE_ROOM,
        .image = run->units > MOST_SVG_UNITS ? PLOT_PNG : PLOT_SVG,
        .reach = LARGEST_RADIUS};
    plot_chart *chart = plot_add_chart(map->report, &spec);
    const size_t keyed = run->classes <= MOST_KEYED_CLASSES ? run->classes : 0;
    plot_number(chart, "width", WIDTH);
    plot_number(chart, "height", HEIGHT);
    plot_number(chart, "halo", HALO);
    plot_number(chart, "keyed", (double)keyed);
    plot_texts(chart, "column_names", stars.names, stars.count);
    plot_data(chart, "nodes");
    for (size_t unit = 0; unit < run->units; unit++) {
        const esf_place here = nodes[unit].centre, there = nodes[parent[unit]].centre;
        PLOT_ROW(chart, here.x, here.y, nodes[unit].radius,
                 map->unit_class ? map->unit_class[unit] : ESF_NO_CLASS, there.x - here.x,
                 there.y - here.y);
        plot_add_spot(chart, &(plot_spot){PLOT_A_UNIT, unit, .x = here.x, .y = here.y});
    }
    plot_data(chart, "wedges");
    for (size_t unit = 0; unit < run->units; unit++)
        plot_put_star(chart, map, &stars, unit, nodes[unit].centre, nodes[unit].radius / HALO);
}

esf_status plot_add_map_tree(const plot_map *map) {
    const plot_run *run = map->run;
    if (run->units < FEWEST_UNITS || run->units > MOST_UNITS || run->columns < 3 ||
        plot_columns_are_nameless(run))
        return ESF_OK;
    uint32_t parent[MOST_UNITS];
    float plane[2 * MOST_UNITS];
    node nodes[MOST_UNITS] = {0};
    ESF_TRY(esf_embed_tree(map->codes, run->units, run->columns, plot_report_context(map->report),
                           parent, plane));
    size_nodes(run, nodes);
    spread_over_picture(plane, run->units, nodes);
    part_nodes(nodes, run->units);
    draw(map, nodes, parent);
    return ESF_OK;
}
