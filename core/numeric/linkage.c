/* The nearest-neighbour chain: follow nearest neighbours until two groups are each other's, and
 * join them. It finds the whole tree, out of order, in under three searches for each point. */
#include "core/numeric/linkage.h"

#include "core/base/arena.h"
#include "core/base/call.h"
#include "core/base/forest.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/esfera/search.h"
#include "simd/search/exact.h"

#include <math.h>
#include <string.h>

typedef struct {
    esf_linking points;
    const esf_context *context;
    size_t leaves; /* the points with weight */
    uint32_t *point_of_leaf;
    float *leaf_values;

    /* The groups that are left. The first `chained` of them are the chain, in order. */
    size_t left, chained;
    float *centres, *weights, *costs;
    uint32_t *member; /* one leaf of each */
    float *between;   /* average linkage: the costs, leaves by leaves, under those members */

    uint32_t (*joined)[2];
    float *join_costs;
    uint32_t *order, *parent, *nearest_leaf;
    int32_t *number;
} tree;

static void swap_floats(float *a, float *b, size_t count) {
    for (size_t j = 0; j < count; j++) {
        const float kept = a[j];
        a[j] = b[j];
        b[j] = kept;
    }
}

static void swap_groups(tree *t, size_t a, size_t b) {
    const size_t d = t->points.d;
    swap_floats(t->centres + a * d, t->centres + b * d, d);
    swap_floats(t->weights + a, t->weights + b, 1);
    const uint32_t member = t->member[a];
    t->member[a] = t->member[b];
    t->member[b] = member;
}

static float *between(const tree *t, size_t group, size_t other) {
    return &t->between[t->member[group] * t->leaves + t->member[other]];
}

static int32_t part_of(const tree *t, size_t group) {
    return t->points.parts[t->point_of_leaf[t->member[group]]];
}

/* Of joining a group with each from `from` on. */
static void find_costs(const tree *t, size_t group, size_t from) {
    const size_t d = t->points.d;
    if (t->between) {
        for (size_t other = from; other < t->left; other++)
            t->costs[other] = *between(t, group, other);
    } else {
        const esf_pairing pairing = {
            t->centres + from * d, t->centres + group * d, t->left - from, 1, d, false};
        ESF_KERNELS(esf_exact_kernels, t->context->isa)->scores(&pairing, t->costs + from);
        const float weight = t->weights[group];
        for (size_t other = from; other < t->left; other++)
            t->costs[other] *= weight * t->weights[other] / (weight + t->weights[other]);
    }
    for (size_t other = from; t->points.parts && other < t->left; other++)
        t->costs[other] = part_of(t, other) == part_of(t, group) ? t->costs[other] : INFINITY;
}

/* The cheapest partner of the chain's last group: the one before it, which keeps a tie, or one
 * outside the chain. The rest of the chain could only be cheaper by rounding. */
static size_t cheapest_partner(const tree *t) {
    const size_t last = t->chained - 1;
    const size_t from = last > 0 ? last - 1 : 1;
    find_costs(t, last, from);
    size_t best = from;
    float lowest = t->costs[from];
    for (size_t other = t->chained; other < t->left; other++) {
        if (t->costs[other] < lowest) {
            lowest = t->costs[other];
            best = other;
        }
    }
    return best;
}

static void join_end_of_chain(tree *t) {
    const size_t d = t->points.d;
    const size_t gone = t->chained - 1;
    const size_t kept = gone - 1;
    const size_t join = t->leaves - t->left;
    t->joined[join][0] = t->member[kept];
    t->joined[join][1] = t->member[gone];
    t->join_costs[join] = t->costs[kept];
    t->weights[kept] += t->weights[gone];
    const float share = t->weights[gone] / t->weights[kept];
    for (size_t j = 0; j < d; j++)
        t->centres[kept * d + j] += share * (t->centres[gone * d + j] - t->centres[kept * d + j]);
    for (size_t other = 0; t->between && other < t->left; other++) {
        float *cost = between(t, kept, other);
        *cost += share * (*between(t, gone, other) - *cost);
        *between(t, other, kept) = *cost;
    }
    swap_groups(t, gone, --t->left);
    t->chained = kept;
}

static esf_status find_joins(tree *t) {
    while (t->left > 1) {
        t->chained = esf_max(t->chained, 1);
        const size_t partner = cheapest_partner(t);
        if (partner >= t->chained) {
            swap_groups(t, partner, t->chained++);
            continue;
        }
        join_end_of_chain(t);
        ESF_TRY(esf_progress(t->context, "group", t->leaves - t->left, t->leaves - 1));
    }
    return ESF_OK;
}

/* Makes the cheapest joins, and numbers the roots by falling size. */
static esf_status cut(tree *t, size_t groups) {
    ESF_TRY(esf_sort_order(t->join_costs, t->leaves - 1, t->order));
    for (size_t i = 0; i + groups < t->leaves; i++) {
        const uint32_t *pair = t->joined[t->order[i]];
        const uint32_t root = esf_forest_root(t->parent, pair[0]);
        t->parent[esf_forest_root(t->parent, pair[1])] = root;
    }
    float *minus_size = memset(t->costs, 0, t->leaves * sizeof *t->costs);
    for (uint32_t leaf = 0; leaf < t->leaves; leaf++)
        minus_size[esf_forest_root(t->parent, leaf)] -= t->points.weights[t->point_of_leaf[leaf]];
    ESF_TRY(esf_sort_order(minus_size, t->leaves, t->order));
    for (size_t rank = 0; rank < groups; rank++)
        t->number[t->order[rank]] = (int32_t)rank;
    return ESF_OK;
}

static void plant_leaves(tree *t) {
    const size_t d = t->points.d;
    for (uint32_t point = 0; point < t->points.n; point++) {
        if (t->points.weights[point] == 0)
            continue;
        const size_t leaf = t->leaves++;
        t->point_of_leaf[leaf] = point;
        t->member[leaf] = (uint32_t)leaf;
        t->weights[leaf] = t->points.average ? 1 : t->points.weights[point];
        memcpy(t->leaf_values + leaf * d, t->points.values + point * d, d * sizeof(float));
    }
    memcpy(t->centres, t->leaf_values, t->leaves * d * sizeof(float));
    t->left = t->leaves;
}

static esf_status measure_leaves(tree *t, esf_arena *arena) {
    t->between = ESF_NEW(arena, float, t->leaves, t->leaves);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_scores(t->leaf_values, t->leaves, t->leaf_values, t->leaves, t->points.d,
                       ESF_METRIC_EUCLIDEAN, t->context, t->between));
    for (size_t i = 0; i < t->leaves * t->leaves; i++)
        t->between[i] = sqrtf(t->between[i]);
    return ESF_OK;
}

static esf_status group(tree *t, esf_arena *arena, size_t wanted, int32_t *group_of_point,
                        size_t *groups) {
    const esf_linking *points = &t->points;
    plant_leaves(t);
    if (t->leaves == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "no row has any cell");
    *groups = esf_min(wanted, t->leaves);
    if (points->average)
        ESF_TRY(measure_leaves(t, arena));
    ESF_TRY(find_joins(t));
    ESF_TRY(cut(t, *groups));
    if (t->leaves < points->n)
        ESF_TRY(esf_search(points->values, points->n, t->leaf_values, t->leaves, points->d,
                           ESF_METRIC_EUCLIDEAN, t->context,
                           &(esf_matches){.winner = t->nearest_leaf}));
    for (uint32_t leaf = 0; leaf < t->leaves; leaf++)
        t->nearest_leaf[t->point_of_leaf[leaf]] = leaf;
    for (size_t point = 0; point < points->n; point++)
        group_of_point[point] = t->number[esf_forest_root(t->parent, t->nearest_leaf[point])];
    return ESF_OK;
}

esf_status esf_link(const esf_linking *points, size_t wanted, const esf_context *context,
                    int32_t *group_of_point, size_t *groups) {
    const size_t n = points->n;
    esf_arena arena = {0};
    tree t = {.points = *points, .context = context};
    t.point_of_leaf = ESF_NEW(&arena, uint32_t, n, 1);
    t.leaf_values = ESF_NEW(&arena, float, n, points->d);
    t.centres = ESF_NEW(&arena, float, n, points->d);
    t.weights = ESF_NEW(&arena, float, n, 1);
    t.costs = ESF_NEW(&arena, float, n, 1);
    t.member = ESF_NEW(&arena, uint32_t, n, 1);
    t.joined = esf_arena_allocate(&arena, n, 1, sizeof *t.joined);
    t.join_costs = ESF_NEW(&arena, float, n, 1);
    t.order = ESF_NEW(&arena, uint32_t, n, 1);
    t.parent = esf_forest_create(n, &arena);
    t.nearest_leaf = ESF_NEW(&arena, uint32_t, n, 1);
    t.number = ESF_NEW(&arena, int32_t, n, 1);
    const esf_status status =
        arena.failed ? ESF_ERROR_MEMORY : group(&t, &arena, wanted, group_of_point, groups);
    esf_arena_free(&arena);
    return status;
}
