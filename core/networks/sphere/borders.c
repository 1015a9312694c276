/* Modularity divides even one Gaussian cloud. A border is open if a fair share of the smaller
 * community's weight crosses it, or if either leaks badly all round, and it falls unless the rows
 * on its two sides show a dip along Fisher's axis. Openness is measured once, before any join: a
 * class that has grown would otherwise have an open border with every small one, and swallow them
 * all. */
#include "core/networks/sphere/borders.h"

#include "core/base/error.h"
#include "core/base/forest.h"
#include "core/base/progress.h"
#include "core/base/sort.h"
#include "core/networks/sphere/constants.h"
#include "core/networks/sphere/pieces.h"

#include <math.h>

typedef struct {
    uint32_t a, b;
    uint32_t rows_when_kept; /* on its two sides, when a dip last kept it */
} border;

typedef struct {
    size_t count;
    border *list;
    uint32_t *order; /* the most open first */
    float *minus_openness;
} open_borders;

static esf_status list_open(const esf_affinity *level, esf_arena *arena, open_borders *open) {
    const size_t edges = level->first[level->nodes];
    *open = (open_borders){.list = ESF_NEW(arena, border, edges, 1)};
    double *leak = ESF_NEW(arena, double, level->nodes, 1);
    open->order = ESF_NEW(arena, uint32_t, edges, 1);
    open->minus_openness = ESF_NEW(arena, float, edges, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t a = 0; a < level->nodes; a++)
        for (size_t edge = level->first[a]; edge < level->first[a + 1]; edge++)
            leak[a] += level->weight[edge] / level->volume[a];
    for (uint32_t a = 0; a < level->nodes; a++) {
        for (size_t edge = level->first[a]; edge < level->first[a + 1]; edge++) {
            const uint32_t b = level->to[edge];
            const double openness = level->weight[edge] / fmin(level->volume[a], level->volume[b]);
            if (a < b && (openness > OPEN_SHARE || fmax(leak[a], leak[b]) > LEAKY_SHARE)) {
                open->minus_openness[open->count] = (float)-openness;
                open->list[open->count++] = (border){a, b, 0};
            }
        }
    }
    return esf_sort_order(open->minus_openness, open->count, open->order);
}

esf_status esf_join_open_borders(const esf_points *points, const esf_affinity *graph, size_t fewest,
                                 const esf_context *context, esf_arena *arena,
                                 esf_classes *communities) {
    const size_t count = communities->count;
    esf_affinity level;
    open_borders open;
    esf_pieces pieces;
    uint32_t *parent = esf_forest_create(count, arena);
    ESF_TRY(esf_affinity_condense(graph, communities->of_row, count, arena, &level));
    ESF_TRY(list_open(&level, arena, &open));
    ESF_TRY(esf_pieces_create(points, communities->of_row, count, arena, &pieces));
    for (size_t left = count, before = 0; left != before;) {
        before = left;
        for (size_t rank = 0; rank < open.count && left > fewest; rank++) {
            border *next = &open.list[open.order[rank]];
            const uint32_t a = esf_forest_root(parent, next->a);
            const uint32_t b = esf_forest_root(parent, next->b);
            const uint32_t rows = pieces.piece[a].rows + pieces.piece[b].rows;
            if (a == b || rows == next->rows_when_kept)
                continue;
            ESF_TRY(esf_poll_cancellation(context));
            const esf_profile profile = esf_pieces_compare(&pieces, a, b);
            if (profile.over_gaussian > TWO_HUMP_GAIN && profile.over_plateau > 0 &&
                profile.depth > 0) {
                next->rows_when_kept = rows;
                esf_pieces_divide(&pieces, (float)profile.boundary);
                continue;
            }
            esf_pieces_merge(&pieces, a, b);
            parent[b] = a;
            left--;
        }
    }
    esf_pieces_label(&pieces, communities->of_row);
    return esf_compact_labels(communities->of_row, points->n, count, &communities->count);
}
