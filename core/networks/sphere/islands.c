#include "core/networks/sphere/islands.h"

#include "core/base/error.h"
#include "core/base/forest.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/esfera/search.h"
#include "core/networks/sphere/buckets.h"

#include <math.h>

enum {
    MOST_ROWS = 2000,
    MOST_IMBALANCE = 4 /* more rows than so many times the other side's add no evidence */
};

/* The evidence that a gap needs, beyond the log of the number of places for such an island. */
static const double MARGIN = 3.5;
static const double MARGIN_IN_ONE_COLUMN = 5.5;

/* The shortest tree through a class's rows: each row but the first hangs from another. */
typedef struct {
    size_t rows;
    uint32_t *hangs_from;
    float *gap;
} spanning_tree;

typedef struct {
    size_t rows;
    double widest_gap;
} island;

/* Prim's method, from the squared distances between each two rows. */
static void span(const float *squares, uint32_t *waiting, const spanning_tree *tree) {
    for (uint32_t row = 0; row < tree->rows; row++) {
        waiting[row] = row;
        tree->gap[row] = row ? INFINITY : 0;
    }
    for (size_t left = tree->rows, nearest = 0; left > 0;) {
        const uint32_t newest = waiting[nearest];
        tree->gap[newest] = sqrtf(tree->gap[newest]);
        waiting[nearest] = waiting[--left];
        nearest = 0;
        for (size_t i = 0; i < left; i++) {
            const uint32_t row = waiting[i];
            if (squares[newest * tree->rows + row] < tree->gap[row]) {
                tree->gap[row] = squares[newest * tree->rows + row];
                tree->hangs_from[row] = newest;
            }
            nearest = tree->gap[row] < tree->gap[waiting[nearest]] ? i : nearest;
        }
    }
}

/* About minus the log of the chance that, among so many gaps along a line, one more is `ratio`
 * times the widest. A line is the worst case: in more columns a path leads around most gaps. */
static double surprise(double gaps, double ratio) {
    return ratio * esf_log(1 + gaps / ratio) + gaps * esf_log(1 + ratio / gaps);
}

static double isolation(double rows, double ratio) {
    return surprise(rows - 1, ratio) - surprise(rows - 1, 1);
}

/* The gap may stand out from those on both sides, or from those on the crowded side alone. */
static double gap_evidence(const island *a, const island *b, double gap) {
    const double most = MOST_IMBALANCE * (double)esf_min(a->rows, b->rows);
    const double rows[2] = {fmin((double)a->rows, most), fmin((double)b->rows, most)};
    return fmax(
        isolation(rows[0] + rows[1], gap / fmax(a->widest_gap, b->widest_gap)),
        fmax(isolation(rows[0], gap / a->widest_gap), isolation(rows[1], gap / b->widest_gap)));
}

/* Joins the rows from the narrowest gap to the widest. `label` is a forest that lacks the joins
 * between islands. */
static esf_status join_rows(const spanning_tree *tree, const esf_points *table, esf_arena *arena,
                            uint32_t *label) {
    uint32_t *order = ESF_NEW(arena, uint32_t, tree->rows, 1);
    island *islands = ESF_NEW(arena, island, tree->rows, 1);
    uint32_t *parent = esf_forest_create(tree->rows, arena);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_sort_order(tree->gap, tree->rows, order));
    size_t ties = 0;
    while (ties + 1 < tree->rows && tree->gap[order[ties]] == 0)
        ties++;
    /* No island counts as tighter than this, or every pile of equal rows would be one. */
    const double usual_gap = tree->gap[order[(ties + tree->rows - 1) / 2]];
    for (size_t row = 0; row < tree->rows; row++)
        islands[row] = (island){1, usual_gap};
    const double margin = table->d == 1 ? MARGIN_IN_ONE_COLUMN : MARGIN;
    for (size_t rank = 1; rank < tree->rows; rank++) {
        const uint32_t row = order[rank];
        const double gap = tree->gap[row];
        const uint32_t kept = esf_forest_root(parent, tree->hangs_from[row]);
        const uint32_t gone = esf_forest_root(parent, row);
        const island *a = &islands[kept];
        const island *b = &islands[gone];
        const size_t smaller = esf_min(a->rows, b->rows);
        const bool apart =
            smaller >= ESF_FEWEST_IN_CLASS && gap > usual_gap &&
            gap_evidence(a, b, gap) > margin + esf_log((double)table->n / (double)smaller);
        label[row] = apart ? row : tree->hangs_from[row];
        parent[gone] = kept;
        islands[kept] = (island){a->rows + b->rows, fmax(gap, usual_gap)};
    }
    return ESF_OK;
}

static esf_status part_class(const esf_points *points, const uint32_t *members, size_t count,
                             const esf_context *context, esf_arena *arena, uint32_t *labels) {
    const size_t d = points->d;
    float *rows = ESF_NEW(arena, float, count, d);
    float *squares = ESF_NEW(arena, float, count, count);
    uint32_t *waiting = ESF_NEW(arena, uint32_t, count, 1);
    uint32_t *label = esf_forest_create(count, arena);
    const spanning_tree tree = {count, ESF_NEW(arena, uint32_t, count, 1),
                                ESF_NEW(arena, float, count, 1)};
    ESF_TRY(esf_arena_status(arena));
    esf_gather_points(points, members, count, rows);
    ESF_TRY(esf_scores(rows, count, rows, count, d, ESF_METRIC_EUCLIDEAN, context, squares));
    span(squares, waiting, &tree);
    ESF_TRY(join_rows(&tree, points, arena, label));
    for (uint32_t i = 0; i < count; i++)
        labels[members[i]] = members[esf_forest_root(label, i)];
    return ESF_OK;
}

esf_status esf_part_islands(const esf_points *points, const esf_context *context,
                            esf_classes *classes) {
    if (points->n > MOST_ROWS)
        return ESF_OK;
    esf_arena arena = {0};
    esf_buckets buckets;
    esf_status status =
        esf_bucket_rows(classes->of_row, points->n, classes->count, &arena, &buckets);
    for (size_t c = 0; status == ESF_OK && c < classes->count; c++)
        status = part_class(points, buckets.members + buckets.first[c],
                            esf_bucket_size(&buckets, c), context, &arena, classes->of_row);
    esf_arena_free(&arena);
    ESF_TRY(status);
    return esf_compact_labels(classes->of_row, points->n, points->n, &classes->count);
}
