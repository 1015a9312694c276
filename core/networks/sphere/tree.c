#include "core/networks/sphere/tree.h"

#include "core/base/error.h"
#include "core/base/forest.h"
#include "core/base/numbers.h"
#include "core/base/progress.h"
#include "core/esfera/search.h"
#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/points.h"

#include <math.h>

enum {
    BLOCK_SPHERES = 32
};

/* Keeps spheres without size, or in one place, from giving 0 or infinity. */
static const double TINY = 1e-12;
/* Multiplies a speck's closeness, so that specks join before any two classes do. */
static const double SPECK_PRIORITY = 1e12;
/* Keeps the height of a join finite. */
static const double LEAST_CLOSENESS = 1e-100;

typedef struct {
    size_t classes;
    double speck_rows;
    double *contact; /* classes by classes */
    double *rows;
    int32_t *node;     /* the class or join that stands in each place; -1 once it is gone */
    uint32_t *closest; /* to each */
} joining;

/* Two spheres' contact falls with the fourth power of their distance, measured in their radii. */
static esf_status add_contacts(const joining *j, const esf_spheres *spheres, size_t d,
                               const esf_context *context, esf_arena *arena) {
    const size_t count = spheres->count;
    float *gaps = ESF_NEW(arena, float, BLOCK_SPHERES, count);
    double *reach = ESF_NEW(arena, double, count, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t a = 0; a < count; a++) {
        reach[a] = sqrt(spheres->rows[a] + TINY) * (spheres->radius[a] + TINY) *
                   (spheres->radius[a] + TINY);
        j->rows[spheres->unit_class[a]] += spheres->rows[a] + TINY;
    }
    for (size_t a = 0; a < count; a++) {
        const size_t block_end = esf_min(count, a + BLOCK_SPHERES);
        const size_t width = esf_min(count, esf_round_up(a + 1, BLOCK_SPHERES));
        if (a % BLOCK_SPHERES == 0)
            ESF_TRY(esf_scores(spheres->codes + a * d, block_end - a, spheres->codes, width, d,
                               ESF_METRIC_EUCLIDEAN, context, gaps));
        double *contact = j->contact + (size_t)spheres->unit_class[a] * j->classes;
        for (size_t b = 0; b < a; b++) {
            const double gap = gaps[a % BLOCK_SPHERES * width + b] + TINY;
            if (spheres->unit_class[b] != spheres->unit_class[a])
                contact[spheres->unit_class[b]] += reach[a] * reach[b] / (gap * gap);
        }
    }
    return ESF_OK;
}

/* Contact is divided by both sizes, or a large class would swallow the others one by one; and more
 * by the smaller, so that a small one joins before two large classes do. */
static double closeness(const joining *j, size_t a, size_t b) {
    const double contact = j->contact[a * j->classes + b] + j->contact[b * j->classes + a];
    const double smaller = fmin(j->rows[a], j->rows[b]);
    return (smaller < j->speck_rows ? SPECK_PRIORITY : 1) * contact /
           (smaller * sqrt(j->rows[a] * j->rows[b]));
}

static void find_closest(const joining *j, uint32_t a) {
    j->closest[a] = ESF_NONE;
    for (uint32_t b = 0; b < j->classes; b++)
        if (b != a && j->node[b] >= 0 &&
            (j->closest[a] == ESF_NONE || closeness(j, a, b) > closeness(j, a, j->closest[a])))
            j->closest[a] = b;
}

static void join(const joining *j, uint32_t kept, uint32_t gone, int32_t node) {
    j->node[kept] = node;
    j->node[gone] = -1;
    j->rows[kept] += j->rows[gone];
    for (size_t c = 0; c < j->classes; c++)
        j->contact[kept * j->classes + c] +=
            j->contact[gone * j->classes + c] + j->contact[c * j->classes + gone];
    for (uint32_t c = 0; c < j->classes; c++) {
        if (j->node[c] < 0)
            continue;
        if (c == kept || j->closest[c] == kept || j->closest[c] == gone)
            find_closest(j, c);
        else if (closeness(j, c, kept) > closeness(j, c, j->closest[c]))
            j->closest[c] = kept;
    }
}

static esf_status join_all(const joining *j, const esf_context *context,
                           const esf_class_tree *tree) {
    for (uint32_t c = 0; c < j->classes; c++)
        j->node[c] = (int32_t)c;
    for (uint32_t c = 0; c < j->classes; c++)
        find_closest(j, c);
    for (size_t step = 0; step + 1 < j->classes; step++) {
        uint32_t a = ESF_NONE;
        for (uint32_t c = 0; c < j->classes; c++)
            if (j->node[c] >= 0 &&
                (a == ESF_NONE || closeness(j, c, j->closest[c]) > closeness(j, a, j->closest[a])))
                a = c;
        const uint32_t b = j->closest[a];
        tree->children[2 * step] = j->node[a];
        tree->children[2 * step + 1] = j->node[b];
        const float height = (float)esf_log(1 + 1 / fmax(closeness(j, a, b), LEAST_CLOSENESS));
        tree->height[step] = step > 0 ? fmaxf(height, tree->height[step - 1]) : height;
        join(j, a, b, (int32_t)(j->classes + step));
        ESF_TRY(esf_poll_cancellation(context));
    }
    return ESF_OK;
}

esf_status esf_class_tree_build(const esf_spheres *spheres, size_t d, size_t classes,
                                double speck_rows, const esf_context *context, esf_arena *arena,
                                esf_class_tree *tree) {
    *tree = (esf_class_tree){.classes = classes, .children = ESF_NEW(arena, int32_t, classes, 2)};
    tree->height = ESF_NEW(arena, float, classes, 1);
    joining j = {.classes = classes, .speck_rows = speck_rows};
    j.contact = ESF_NEW(arena, double, classes, classes);
    j.rows = ESF_NEW(arena, double, classes, 1);
    j.node = ESF_NEW(arena, int32_t, classes, 1);
    j.closest = ESF_NEW(arena, uint32_t, classes, 1);
    ESF_TRY(add_contacts(&j, spheres, d, context, arena));
    return join_all(&j, context, tree);
}

esf_status esf_class_tree_cut(const esf_class_tree *tree, size_t wanted, uint32_t *labels, size_t n,
                              esf_arena *arena) {
    uint32_t *parent = esf_forest_create(2 * tree->classes, arena);
    ESF_TRY(esf_arena_status(arena));
    for (size_t child = 0; child < 2 * (tree->classes - wanted); child++)
        parent[tree->children[child]] = (uint32_t)(tree->classes + child / 2);
    for (size_t i = 0; i < n; i++)
        labels[i] = esf_forest_root(parent, labels[i]);
    size_t count = 0;
    return esf_compact_labels(labels, n, 2 * tree->classes, &count);
}
