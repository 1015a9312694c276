/* The Louvain method (Blondel and others, 2008), run at ever half the resolution. Communities
 * compete for nodes: each node goes to the one that holds most of its edges' weight, less the
 * resolution times what chance would give a community of that volume. At each resolution,
 * whole communities move first and single rows after them.
 *
 * Every level is a fair partition, and the hard part is to choose one. Halving a class cuts much
 * weight, mostly toward one neighbour, whereas parting two classes cuts little. So a level earns a
 * fixed amount for each doubling of its communities, and pays for the weight that it cuts, twice
 * for that between each community and its closest neighbour. */
#include "core/networks/sphere/communities.h"

#include "core/base/error.h"
#include "core/base/forest.h"
#include "core/base/numbers.h"
#include "core/networks/sphere/constants.h"

#include <math.h>

typedef struct {
    const esf_affinity *graph;
    double resolution;
    uint32_t *labels;
    double *volume; /* of each community */
    float *pull;    /* of each community on the node in hand */
} contest;

/* A node stays, without a contest, in a community that holds most of its weight. */
static bool is_content(const contest *c, size_t node) {
    const esf_affinity *graph = c->graph;
    const uint32_t own = c->labels[node];
    float held = 0;
    for (size_t edge = graph->first[node]; edge < graph->first[node + 1]; edge++)
        held += (float)(c->labels[graph->to[edge]] == own) * graph->weight[edge];
    return 2 * held > graph->volume[node];
}

static void move_node(const contest *c, size_t node) {
    const esf_affinity *graph = c->graph;
    const size_t first = graph->first[node], end = graph->first[node + 1];
    const double price = c->resolution * graph->volume[node];
    uint32_t winner = c->labels[node];
    for (size_t edge = first; edge < end; edge++)
        c->pull[c->labels[graph->to[edge]]] += graph->weight[edge];
    c->volume[winner] -= graph->volume[node];
    double most = c->pull[winner] - price * c->volume[winner];
    for (size_t edge = first; edge < end; edge++) {
        const uint32_t rival = c->labels[graph->to[edge]];
        const double gain = c->pull[rival] - price * c->volume[rival];
        if (gain > most && c->pull[rival] > 0) {
            most = gain;
            winner = rival;
        }
        c->pull[rival] = 0;
    }
    c->labels[node] = winner;
    c->volume[winner] += graph->volume[node];
}

static esf_status compete(const esf_affinity *graph, double resolution, esf_random *random,
                          esf_arena *arena, esf_classes *communities) {
    contest c = {.graph = graph, .resolution = resolution, .labels = communities->of_row};
    c.volume = ESF_NEW(arena, double, communities->count, 1);
    c.pull = ESF_NEW(arena, float, communities->count, 1);
    size_t *order = ESF_NEW(arena, size_t, graph->nodes, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t node = 0; node < graph->nodes; node++) {
        order[node] = node;
        c.volume[c.labels[node]] += graph->volume[node];
    }
    /* Chance matters while each node is alone. Later, the order in memory is far quicker. */
    if (communities->count == graph->nodes) {
        esf_random_shuffle(random, order, graph->nodes);
        for (size_t i = 0; i < graph->nodes; i++)
            move_node(&c, order[i]);
    }
    for (size_t node = 0; node < graph->nodes; node++)
        if (!is_content(&c, node))
            move_node(&c, node);
    return esf_compact_labels(c.labels, graph->nodes, communities->count, &communities->count);
}

/* Moves the communities as wholes, and then their nodes. `condensed` has a node for each. */
static esf_status coarsen(const esf_affinity *graph, const esf_affinity *condensed,
                          double resolution, esf_random *random, esf_arena *arena,
                          esf_classes *communities) {
    esf_classes above = {esf_forest_create(condensed->nodes, arena), condensed->nodes};
    ESF_TRY(compete(condensed, resolution, random, arena, &above));
    if (above.count < condensed->nodes) {
        esf_affinity next;
        ESF_TRY(esf_affinity_condense(condensed, above.of_row, above.count, arena, &next));
        ESF_TRY(coarsen(condensed, &next, resolution, random, arena, &above));
    }
    for (size_t node = 0; node < graph->nodes; node++)
        communities->of_row[node] = above.of_row[communities->of_row[node]];
    communities->count = above.count;
    return compete(graph, resolution, random, arena, communities);
}

static double merit_of(const esf_affinity *level) {
    double concentration = 0, cut = 0;
    for (size_t node = 0; node < level->nodes; node++) {
        float heaviest = 0;
        for (size_t edge = level->first[node]; edge < level->first[node + 1]; edge++) {
            cut += level->weight[edge];
            heaviest = fmaxf(heaviest, level->weight[edge]);
        }
        cut += heaviest;
        concentration += level->volume[node] * level->volume[node];
    }
    return -LEVEL_REWARD * esf_log(concentration) - cut;
}

esf_status esf_communities_find(const esf_affinity *graph, size_t fewest, double phase,
                                esf_random *random, esf_arena *arena, esf_classes *found) {
    const size_t n = graph->nodes;
    esf_classes level = {esf_forest_create(n, arena), n};
    ESF_TRY(esf_arena_status(arena));
    esf_affinity condensed = *graph;
    double best = -INFINITY;
    const size_t steps = (size_t)(esf_log(sqrt((double)n) / 2) / M_LN2);
    for (size_t step = 0; step <= steps; step++) {
        const double resolution = LEAST_RESOLUTION * esf_pow(2, (double)(steps - step) + phase);
        ESF_TRY(coarsen(graph, &condensed, resolution, random, arena, &level));
        ESF_TRY(esf_affinity_condense(graph, level.of_row, level.count, arena, &condensed));
        const double merit = merit_of(&condensed);
        if (step == 0 || (merit > best && level.count >= fewest)) {
            best = merit;
            found->count = level.count;
            memcpy(found->of_row, level.of_row, n * sizeof *level.of_row);
        }
    }
    return ESF_OK;
}

/* Joins the closest two nodes in `labels`, if there is an edge. Specks must not use up the classes
 * that were asked for, so the others join only while they alone are too many. */
static void join_closest(const esf_affinity *graph, size_t wanted, uint32_t *labels) {
    const double speck = SPECK_SHARE / (double)wanted;
    size_t large = 0;
    for (size_t node = 0; node < graph->nodes; node++)
        large += graph->volume[node] >= speck;
    double most = 0;
    uint32_t kept = 0, gone = 0;
    for (uint32_t node = 0; node < graph->nodes; node++) {
        if (large <= wanted && graph->volume[node] >= speck)
            continue;
        for (size_t edge = graph->first[node]; edge < graph->first[node + 1]; edge++) {
            const double closeness =
                graph->weight[edge] / (graph->volume[node] * graph->volume[graph->to[edge]]);
            if (closeness > most) {
                most = closeness;
                kept = node;
                gone = graph->to[edge];
            }
        }
    }
    labels[gone] = kept;
}

/* `groups` labels the nodes of the graph. Its count stays if no edge is left. */
static esf_status join_once(const esf_affinity *graph, size_t wanted, esf_arena *arena,
                            esf_classes *groups) {
    esf_affinity level;
    uint32_t *joined = esf_forest_create(groups->count, arena);
    ESF_TRY(esf_affinity_condense(graph, groups->of_row, groups->count, arena, &level));
    join_closest(&level, wanted, joined);
    for (size_t node = 0; node < graph->nodes; node++)
        groups->of_row[node] = joined[groups->of_row[node]];
    return esf_compact_labels(groups->of_row, graph->nodes, groups->count, &groups->count);
}

esf_status esf_communities_reduce(const esf_affinity *graph, size_t wanted, esf_random *random,
                                  esf_arena *arena, esf_classes *communities) {
    esf_affinity start;
    ESF_TRY(esf_affinity_condense(graph, communities->of_row, communities->count, arena, &start));
    esf_classes groups = {esf_forest_create(start.nodes, arena), start.nodes};
    ESF_TRY(esf_arena_status(arena));
    for (size_t count = start.nodes; count > wanted && groups.count == count; count--) {
        esf_arena scratch = {0};
        const esf_status status = join_once(&start, wanted, &scratch, &groups);
        esf_arena_free(&scratch);
        ESF_TRY(status);
    }
    for (size_t row = 0; row < graph->nodes; row++)
        communities->of_row[row] = groups.of_row[communities->of_row[row]];
    communities->count = groups.count;
    return compete(graph, 1, random, arena, communities);
}
