#include "core/networks/sphere/trial.h"

#include "core/base/error.h"
#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/dips.h"
#include "core/networks/sphere/valleys.h"

#include <math.h>

/* The least of three limits holds; each has a value for the coarsest and the finest cover. */
static const double COARSE_SHARE = 0.25;
static const double FINE_SHARE = 0.5;
static const double COARSE_ROOTS = 3;
static const double FINE_ROOTS = 10;
static const double COARSE_MOST = 300;
static const double FINE_MOST = 900;

size_t esf_cover_size(size_t n, double fineness) {
    const double rows = (double)n;
    const double coarse = fmin(fmin(COARSE_SHARE * rows, COARSE_ROOTS * sqrt(rows)), COARSE_MOST);
    const double fine = fmin(fmin(FINE_SHARE * rows, FINE_ROOTS * sqrt(rows)), FINE_MOST);
    return (size_t)ceil(coarse + (fine - coarse) * fineness);
}

static esf_status run(const esf_points *points, size_t spheres, esf_random *random,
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

esf_status esf_trial_run(const esf_points *points, uint64_t seed, size_t trial, size_t trials,
                         const esf_context *context, uint32_t *labels) {
    esf_random random = esf_random_stream(seed, "sphere trial", trial);
    const size_t spheres = esf_cover_size(points->n, 1 - ((double)trial + 0.5) / (double)trials);
    esf_arena arena = {0};
    const esf_status status = run(points, spheres, &random, context, &arena, labels);
    esf_arena_free(&arena);
    return status;
}
