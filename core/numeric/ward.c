/* The nearest-neighbour chain: follow nearest neighbours until two groups are each other's, and
 * join them. It finds the whole tree, out of order, in under three searches for each unit. */
#include "core/numeric/ward.h"

#include "core/base/call.h"
#include "core/base/forest.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "simd/search/exact.h"

#include <math.h>
#include <string.h>

typedef struct {
    const esf_tally *tally;
    size_t leaves;   /* the units with rows */
    uint32_t *units; /* which those are */
    float *leaf_codes;

    /* The groups that are left. The first `chained` of them are the chain, in order. */
    size_t left, chained;
    float *centres, *weights, *costs;
    uint32_t *member; /* one leaf of each */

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
    const size_t d = t->tally->d;
    swap_floats(t->centres + a * d, t->centres + b * d, d);
    swap_floats(t->weights + a, t->weights + b, 1);
    const uint32_t member = t->member[a];
    t->member[a] = t->member[b];
    t->member[b] = member;
}

/* The cheapest partner of the chain's last group: the one before it, which keeps a tie, or one
 * outside the chain. The rest of the chain could only be cheaper by rounding. */
static size_t cheapest_partner(const tree *t) {
    const size_t d = t->tally->d;
    const size_t last = t->chained - 1;
    const size_t from = last > 0 ? last - 1 : 1;
    const esf_pairing pairing = {
        t->centres + from * d, t->centres + last * d, t->left - from, 1, d, false};
    ESF_KERNELS(esf_exact_kernels, t->tally->context->isa)->scores(&pairing, t->costs + from);
    const float weight = t->weights[last];
    for (size_t other = from; other < t->left; other++)
        t->costs[other] *= weight * t->weights[other] / (weight + t->weights[other]);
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
    const size_t d = t->tally->d;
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
        ESF_TRY(esf_progress(t->tally->context, "group", t->leaves - t->left, t->leaves - 1));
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
        minus_size[esf_forest_root(t->parent, leaf)] -=
            (float)esf_tally_unit_rows(t->tally, t->units[leaf]);
    ESF_TRY(esf_sort_order(minus_size, t->leaves, t->order));
    for (size_t rank = 0; rank < groups; rank++)
        t->number[t->order[rank]] = (int32_t)rank;
    return ESF_OK;
}

static void plant_leaves(tree *t, const float *codes) {
    const size_t d = t->tally->d;
    for (uint32_t unit = 0; unit < t->tally->units; unit++) {
        const int64_t rows = esf_tally_unit_rows(t->tally, unit);
        if (rows == 0)
            continue;
        const size_t leaf = t->leaves++;
        t->units[leaf] = unit;
        t->member[leaf] = (uint32_t)leaf;
        t->weights[leaf] = (float)rows;
        memcpy(t->leaf_codes + leaf * d, codes + unit * d, d * sizeof *codes);
    }
    memcpy(t->centres, t->leaf_codes, t->leaves * d * sizeof *codes);
    t->left = t->leaves;
}

static esf_status group(tree *t, const float *codes, size_t wanted, int32_t *group_of_unit,
                        size_t *groups) {
    const esf_tally *tally = t->tally;
    plant_leaves(t, codes);
    if (t->leaves == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "no row has any cell");
    *groups = esf_min(wanted, t->leaves);
    ESF_TRY(find_joins(t));
    ESF_TRY(cut(t, *groups));
    if (t->leaves < tally->units)
        ESF_TRY(esf_search(codes, tally->units, t->leaf_codes, t->leaves, tally->d,
                           ESF_METRIC_EUCLIDEAN, tally->context,
                           &(esf_matches){.winner = t->nearest_leaf}));
    for (uint32_t leaf = 0; leaf < t->leaves; leaf++)
        t->nearest_leaf[t->units[leaf]] = leaf;
    for (size_t unit = 0; unit < tally->units; unit++)
        group_of_unit[unit] = t->number[esf_forest_root(t->parent, t->nearest_leaf[unit])];
    return ESF_OK;
}

esf_status esf_group_units(const esf_tally *tally, const float *codes, size_t wanted,
                           int32_t *group_of_unit, size_t *groups) {
    const size_t units = tally->units;
    esf_arena arena = {0};
    tree t = {.tally = tally};
    t.units = ESF_NEW(&arena, uint32_t, units, 1);
    t.leaf_codes = ESF_NEW(&arena, float, units, tally->d);
    t.centres = ESF_NEW(&arena, float, units, tally->d);
    t.weights = ESF_NEW(&arena, float, units, 1);
    t.costs = ESF_NEW(&arena, float, units, 1);
    t.member = ESF_NEW(&arena, uint32_t, units, 1);
    t.joined = esf_arena_allocate(&arena, units, 1, sizeof *t.joined);
    t.join_costs = ESF_NEW(&arena, float, units, 1);
    t.order = ESF_NEW(&arena, uint32_t, units, 1);
    t.parent = esf_forest_create(units, &arena);
    t.nearest_leaf = ESF_NEW(&arena, uint32_t, units, 1);
    t.number = ESF_NEW(&arena, int32_t, units, 1);
    const esf_status status =
        arena.failed ? ESF_ERROR_MEMORY : group(&t, codes, wanted, group_of_unit, groups);
    esf_arena_free(&arena);
    return status;
}
