#include "core/networks/sphere/trial.h"

#include "core/base/error.h"
#include "core/networks/sphere/borders.h"
#include "core/networks/sphere/communities.h"
#include "core/networks/sphere/constants.h"
#include "core/networks/sphere/dips.h"
#include "core/networks/sphere/valleys.h"

#include <math.h>

size_t esf_cover_size(size_t n, double fineness) {
    const double rows = (double)n;
    const double finest = fmin(SPHERES_A_ROOT * sqrt(rows), MOST_SPHERES);
    const double fine = fmin(rows / 2, finest), coarse = fmin(rows / 4, finest / 3);
    return (size_t)ceil(coarse + (fine - coarse) * fineness);
}

static esf_status by_density(const esf_points *points, size_t spheres, esf_random *random,
                             const esf_context *context, esf_arena *arena, uint32_t *labels) {
    esf_cover cover;
    esf_graph graph;
    uint32_t *group = ESF_NEW(arena, uint32_t, spheres, 1);
    uint32_t *in_graph_order = ESF_NEW(arena, uint32_t, points->n, 1);
    ESF_TRY(esf_cover_grow(points, spheres, random, context, arena, &cover));
    ESF_TRY(esf_graph_build(points, &cover, random, context, arena, &graph));
    ESF_TRY(esf_join_unless_valley(&graph, arena, group));
    ESF_TRY(esf_part_at_dips(&graph, group, random, arena, in_graph_order));
    for (size_t i = 0; i < points->n; i++)
        labels[graph.buckets.members[i]] = in_graph_order[i];
    size_t classes = 0;
    return esf_compact_labels(labels, points->n, cover.count, &classes);
}

static esf_status by_communities(const esf_points *points, const esf_affinity *graph, size_t wanted,
                                 double fineness, esf_random *random, const esf_context *context,
                                 esf_arena *arena, esf_classes *classes) {
    ESF_TRY(esf_communities_find(graph, wanted, fineness, random, arena, classes));
    ESF_TRY(esf_join_open_borders(points, graph, wanted, context, arena, classes));
    return wanted ? esf_communities_reduce(graph, wanted, random, arena, classes) : ESF_OK;
}

esf_status esf_trial_run(const esf_points *points, const esf_affinity *graph,
                         const esf_cluster_options *options, size_t trial,
                         const esf_context *context, uint32_t *labels) {
    esf_random random = esf_random_stream(options->seed, "sphere trial", trial);
    const double fineness = 1 - ((double)trial + 0.5) / (double)options->trials;
    esf_arena arena = {0};
    const esf_status status =
        graph ? by_communities(points, graph, options->classes, fineness, &random, context, &arena,
                               &(esf_classes){.of_row = labels})
              : by_density(points, esf_cover_size(points->n, fineness), &random, context, &arena,
                           labels);
    esf_arena_free(&arena);
    return status;
}
