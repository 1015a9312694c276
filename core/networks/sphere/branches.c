#include "core/networks/sphere/branches.h"

#include "core/base/error.h"
#include "core/base/forest.h"
#include "core/esfera/metrics.h"
#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/constants.h"

typedef struct {
    const esf_ballots *ballots;
    const esf_classes *classes;
    uint32_t *parent; /* a forest of the tree's nodes, joined as far as the branch in hand */
    uint32_t *rows;   /* of that branch */
    int32_t *votes[2];
} pruning;

/* The mean agreement of each trial with the next, on the branch's rows. */
static esf_status agreement_within(const pruning *p, size_t count, double *agreement) {
    const esf_ballots *ballots = p->ballots;
    *agreement = 0;
    for (size_t trial = 0; trial <= ballots->trials; trial++) {
        const uint32_t *labels = ballots->labels + trial % ballots->trials * ballots->n;
        for (size_t i = 0; i < count; i++)
            p->votes[trial % 2][i] = (int32_t)labels[p->rows[i]];
        double index = 0;
        if (trial > 0)
            ESF_TRY(esf_adjusted_rand_index(p->votes[0], p->votes[1], count, &index));
        *agreement += index / (double)ballots->trials;
    }
    return ESF_OK;
}

static esf_status join_if_unsettled(const pruning *p, uint32_t branch) {
    uint32_t *of_row = p->classes->of_row;
    size_t count = 0;
    for (uint32_t row = 0; row < p->ballots->n; row++)
        if (esf_forest_root(p->parent, of_row[row]) == branch)
            p->rows[count++] = row;
    if ((double)count > BULK_SHARE * (double)p->ballots->n)
        return ESF_OK;
    double agreement = 0;
    ESF_TRY(agreement_within(p, count, &agreement));
    for (size_t i = 0; agreement < SETTLED && i < count; i++)
        of_row[p->rows[i]] = branch;
    return ESF_OK;
}

esf_status esf_join_unsettled_branches(const esf_class_tree *tree, const esf_ballots *ballots,
                                       esf_arena *arena, esf_classes *classes) {
    const size_t leaves = tree->classes;
    pruning p = {ballots, classes, .parent = NULL};
    p.parent = esf_forest_create(2 * leaves, arena);
    p.rows = ESF_NEW(arena, uint32_t, ballots->n, 1);
    p.votes[0] = ESF_NEW(arena, int32_t, ballots->n, 1);
    p.votes[1] = ESF_NEW(arena, int32_t, ballots->n, 1);
    float *parent_height = ESF_NEW(arena, float, leaves, 2);
    uint32_t *joins_below = ESF_NEW(arena, uint32_t, leaves, 2);
    ESF_TRY(esf_arena_status(arena));
    for (size_t child = 0; child < 2 * (leaves - 1); child++)
        parent_height[tree->children[child]] = tree->height[child / 2];
    for (size_t join = 0; join + 1 < leaves; join++) {
        const uint32_t branch = (uint32_t)(leaves + join);
        const int32_t *children = tree->children + 2 * join;
        p.parent[children[0]] = p.parent[children[1]] = branch;
        joins_below[branch] = joins_below[children[0]] + joins_below[children[1]] + 1;
        if (joins_below[branch] + 1 >= FEWEST_LUMPS &&
            parent_height[branch] - tree->height[join] > APART)
            ESF_TRY(join_if_unsettled(&p, branch));
    }
    return esf_compact_labels(classes->of_row, ballots->n, 2 * leaves, &classes->count);
}
