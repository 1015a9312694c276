#include "core/networks/sphere/valleys.h"

#include "core/base/error.h"
#include "core/base/forest.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/constants.h"

#include <math.h>

enum {
    TIGHT_RUNG = 7 /* of 16 rows: it and those below say how crowded a place is */
};

/* A group's ladder is the mean of its rows', weighted toward the crowded ones. */
typedef struct {
    double rows, weight;
    double level_sums[ESF_RUNGS];
} group_profile;

typedef struct {
    const esf_graph *graph;
    group_profile *groups;
    uint32_t *parent;
    uint32_t *open; /* links between groups, tightest first */
    size_t open_count;
    float *score;              /* of the border that each link belongs to */
    float *weakest, *crossing; /* for each group, over its border with the group in hand */
} joining;

/* The rows that the group's usual sphere holds at each level of the ladder. */
static void usual_rows(const group_profile *group, const esf_ladder *ladder, double *rows) {
    const double *sums = group->level_sums;
    size_t above = 0;
    for (size_t rung = 0; rung < ESF_RUNGS; rung++) {
        const double level = ladder->level[rung] * group->weight;
        while (above < ESF_RUNGS - 1 && sums[above] < level)
            above++;
        if (above == 0) {
            rows[rung] = 0;
            continue;
        }
        const double part = (level - sums[above - 1]) / (sums[above] - sums[above - 1]);
        const double step = esf_rung_rows[above] - esf_rung_rows[above - 1];
        const double held = esf_rung_rows[above - 1] + step * part;
        const double most = group->rows + esf_rung_rows[rung];
        rows[rung] = held < most ? held : most;
    }
}

/* The evidence, as a log-likelihood ratio, that a place with `count` rows in `room` is sparser than
 * one with `reference` rows in `reference_room`. Each Poisson term is replaced by its rational
 * lower bound, which needs no logarithm. */
static double sparseness(double count, double room, double reference, double reference_room) {
    const double expected = (count + reference) * room / (room + reference_room);
    const double lack = expected - count;
    if (lack <= 0)
        return 0;
    return 1.5 * lack * lack * (1 / (count + 2 * expected) + 1 / (3 * reference - 2 * lack));
}

/* At the most telling size, how much emptier is the link's sphere than both groups' usual one? */
static double valley_evidence(const group_profile *a, const group_profile *b,
                              const esf_link *link) {
    double in_a[ESF_RUNGS];
    double in_b[ESF_RUNGS];
    usual_rows(a, &link->midpoint, in_a);
    usual_rows(b, &link->midpoint, in_b);
    const double smaller = a->rows < b->rows ? a->rows : b->rows;
    double best = 0;
    for (size_t rung = 0; rung < ESF_RUNGS; rung++) {
        const double usual = in_a[rung] < in_b[rung] ? in_a[rung] : in_b[rung];
        if (usual <= esf_rung_rows[rung])
            continue;
        const double witnesses = smaller > usual ? smaller : usual;
        const double evidence = sparseness(esf_rung_rows[rung], usual, witnesses, witnesses);
        best = evidence > best ? evidence : best;
    }
    return best;
}

static void join(const joining *j, uint32_t kept, uint32_t gone) {
    j->parent[gone] = kept;
    j->groups[kept].rows += j->groups[gone].rows;
    j->groups[kept].weight += j->groups[gone].weight;
    for (size_t rung = 0; rung < ESF_RUNGS; rung++)
        j->groups[kept].level_sums[rung] += j->groups[gone].level_sums[rung];
}

static void start_groups(const joining *j) {
    for (size_t sphere = 0; sphere < j->graph->centres.n; sphere++) {
        const float *level = j->graph->ladders[sphere].level;
        group_profile *group = &j->groups[sphere];
        group->rows = esf_bucket_size(&j->graph->buckets, sphere);
        group->weight = group->rows * esf_pow(2, -level[TIGHT_RUNG]);
        for (size_t rung = 0; rung < ESF_RUNGS; rung++)
            group->level_sums[rung] = group->weight * level[rung];
    }
}

static esf_status join_solid_links(joining *j) {
    const esf_graph *graph = j->graph;
    for (size_t link = 0; link < graph->link_count; link++)
        for (size_t rung = 0; rung <= TIGHT_RUNG; rung++)
            j->score[link] += graph->links[link].midpoint.level[rung];
    ESF_TRY(esf_sort_order(j->score, graph->link_count, j->open));
    for (size_t rank = 0; rank < graph->link_count; rank++) {
        const esf_link *link = &graph->links[j->open[rank]];
        const uint32_t a = esf_forest_root(j->parent, link->from);
        const uint32_t b = esf_forest_root(j->parent, link->to);
        if (a == b)
            continue;
        if (valley_evidence(&j->groups[a], &j->groups[b], link) < SOLID_EVIDENCE)
            join(j, a, b);
        else
            j->open[j->open_count++] = j->open[rank];
    }
    return ESF_OK;
}

/* The group at the link's other end, or ESF_NONE if the link does not leave this one. */
static uint32_t across(const joining *j, const esf_link *link, uint32_t group) {
    const uint32_t a = esf_forest_root(j->parent, link->from);
    const uint32_t b = esf_forest_root(j->parent, link->to);
    return (a == group) == (b == group) ? ESF_NONE : a == group ? b : a;
}

/* A border is as strong as its weakest link, and stronger the longer it is: chance seldom thins
 * many links at once. That parts the turns of a spiral but not a curve at a chance gap. */
static void score_borders(const joining *j, uint32_t group, uint32_t *touching) {
    const esf_link *links = j->graph->links;
    size_t count = 0;
    for (size_t rank = 0; rank < j->open_count; rank++) {
        const uint32_t other = across(j, &links[j->open[rank]], group);
        if (other != ESF_NONE) {
            touching[count++] = j->open[rank];
            j->weakest[other] = INFINITY;
            j->crossing[other] = 0;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const esf_link *link = &links[touching[i]];
        const uint32_t other = across(j, link, group);
        const double evidence = valley_evidence(&j->groups[group], &j->groups[other], link);
        j->weakest[other] = fminf(j->weakest[other], (float)evidence);
        j->crossing[other]++;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t other = across(j, &links[touching[i]], group);
        const double beyond_chance = fmax(0, j->weakest[other] - CHANCE_EVIDENCE);
        j->score[touching[i]] =
            (float)(j->weakest[other] + beyond_chance * (sqrtf(j->crossing[other]) - 1));
    }
}

/* Drops the links that now lie within a group, and returns one of the weakest border. */
static uint32_t weakest_border(joining *j) {
    uint32_t weakest = ESF_NONE;
    size_t kept = 0;
    for (size_t rank = 0; rank < j->open_count; rank++) {
        const uint32_t index = j->open[rank];
        const esf_link *link = &j->graph->links[index];
        if (esf_forest_root(j->parent, link->from) == esf_forest_root(j->parent, link->to))
            continue;
        j->open[kept++] = index;
        if (weakest == ESF_NONE || j->score[index] < j->score[weakest])
            weakest = index;
    }
    j->open_count = kept;
    return weakest;
}

static void join_weak_borders(joining *j, uint32_t *scratch) {
    /* Among n rows, chance opens gaps with evidence of about log n. */
    const double needed = esf_log((double)j->graph->points.n) + CHANCE_EVIDENCE;
    weakest_border(j);
    for (uint32_t group = 0; group < j->graph->centres.n; group++)
        if (j->parent[group] == group)
            score_borders(j, group, scratch);
    for (uint32_t link; (link = weakest_border(j)) != ESF_NONE && j->score[link] < needed;) {
        const uint32_t kept = esf_forest_root(j->parent, j->graph->links[link].from);
        join(j, kept, esf_forest_root(j->parent, j->graph->links[link].to));
        score_borders(j, kept, scratch);
    }
}

esf_status esf_join_unless_valley(const esf_graph *graph, esf_arena *arena, uint32_t *group) {
    const size_t spheres = graph->centres.n;
    joining j = {.graph = graph};
    j.parent = esf_forest_create(spheres, arena);
    j.groups = ESF_NEW(arena, group_profile, spheres, 1);
    j.open = ESF_NEW(arena, uint32_t, graph->link_count, 1);
    j.score = ESF_NEW(arena, float, graph->link_count, 1);
    j.weakest = ESF_NEW(arena, float, spheres, 1);
    j.crossing = ESF_NEW(arena, float, spheres, 1);
    uint32_t *scratch = ESF_NEW(arena, uint32_t, graph->link_count, 1);
    ESF_TRY(esf_arena_status(arena));
    start_groups(&j);
    ESF_TRY(join_solid_links(&j));
    join_weak_borders(&j, scratch);
    for (uint32_t sphere = 0; sphere < spheres; sphere++)
        group[sphere] = esf_forest_root(j.parent, sphere);
    return ESF_OK;
}
