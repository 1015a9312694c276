/* The cells strategy, for up to four columns: a Voronoi bucket index. Space is cut at the codes'
 * quantiles, a column at a time, and each cell keeps only the codes that could win somewhere in it.
 * A row's cost then hardly depends on the size of the codebook. */
#include "core/search/cells.h"

#include "core/base/numbers.h"

#include <math.h>

enum {
    FEWEST_LEAVES = 8,
    MOST_LEAVES = 1 << 18
};

/* A leaf lists the codes in a cube this much wider than itself, in gaps between codes. */
static const double REACH[2] = {1.8, 2.3}; /* for the winner, and with the runner-up */

static float search_cost(const esf_search_machine *m, size_t levels, size_t d, float blocks) {
    return m->listed + m->cell_level * (float)levels + blocks * esf_cost_of(m->cell_block, d);
}

float esf_rank_cells(const esf_search_shape *shape, const esf_cells *cells,
                     const esf_batch *batch) {
    size_t blocks = 0;
    for (size_t first = 0; first < batch->n; first += ESF_CELL_BATCH_ROWS) {
        const esf_batch part =
            esf_batch_part(batch, shape->d, first, esf_min(batch->n - first, ESF_CELL_BATCH_ROWS));
        const esf_ranking ranking = esf_ranking_of(&part, shape->count);
        blocks += shape->machine->cells->rank(
            &cells->tree, &(esf_pairing){part.rows, NULL, part.n, shape->k, shape->d, false},
            &ranking);
    }
    const float n = (float)batch->n;
    return n * (search_cost(shape->machine, cells->tree.levels, shape->d, (float)blocks / n) -
                cells->hoped_cost);
}

/* Every column gets as many levels, and their fans differ by at most one. Returns the leaves. */
static size_t choose_fans(float wanted, size_t d, size_t lanes, esf_cell_tree *tree) {
    tree->levels = d;
    /* One more round of levels costs every row, so it must bring several times the leaves. */
    while (tree->levels + d <= ESF_CELL_LEVELS &&
           3 * esf_pow((double)lanes, (double)tree->levels) < wanted)
        tree->levels += d;
    size_t leaves = 1;
    for (size_t level = 0; level < tree->levels; level++)
        tree->fan[level] = 1;
    for (uint32_t fan = 1; fan < lanes; fan++) {
        for (size_t level = 0; level < tree->levels && (float)leaves < wanted; level++) {
            leaves += leaves / fan;
            tree->fan[level]++;
        }
    }
    return leaves;
}

typedef struct {
    esf_cell_tree tree; /* its levels and fans */
    size_t leaves;
    float listed; /* codes in a leaf */
    float building;
    float cost; /* of a row, with its share of the building */
} design;

static design design_for(const esf_search_shape *shape, float rows, size_t wanted) {
    const esf_search_machine *m = shape->machine;
    const size_t d = shape->d;
    const float k = (float)shape->k;
    design made = {0};
    made.leaves = choose_fans((float)wanted, d, m->cells->lanes, &made.tree);
    const double width = esf_pow(k / (double)made.leaves, 1 / (double)d) + REACH[shape->count - 1];
    made.listed = fminf((float)esf_pow(width, (double)d), k);
    made.building =
        (float)d * (m->cell_sorting * k + m->cell_listing * (float)made.leaves * made.listed);
    made.cost = made.building / rows +
                search_cost(m, made.tree.levels, d, 0.5F + made.listed / (float)m->cells->lanes);
    return made;
}

esf_status esf_build_cells(const esf_search_shape *shape, const float *codes, float rows,
                           float cost_to_beat, const esf_context *context, esf_arena *arena,
                           const esf_cells **cells) {
    const esf_search_machine *m = shape->machine;
    const size_t d = shape->d;
    *cells = NULL;
    if (search_cost(m, d, d, 1) + m->cell_sorting * (float)(shape->k * d) / rows > cost_to_beat)
        return ESF_OK;
    design best = design_for(shape, rows, FEWEST_LEAVES);
    for (size_t wanted = 2 * FEWEST_LEAVES; wanted <= MOST_LEAVES; wanted *= 2) {
        const design finer = design_for(shape, rows, wanted);
        best = finer.cost < best.cost ? finer : best;
    }
    if (best.cost > cost_to_beat)
        return ESF_OK;
    esf_context sized = *context;
    sized.threads = best.building < 2 * ESF_LEAST_TASK_COST ? 1 : context->threads;
    esf_arena temporary = {0};
    const esf_tree_order order = {shape,  codes, best.leaves, best.listed,
                                  &sized, arena, &temporary};
    const esf_status status = esf_build_cell_tree(&order, &best.tree);
    esf_arena_free(&temporary);
    if (status != ESF_OK || !best.tree.blocks)
        return status;
    const float blocks = (float)best.tree.first_block[best.leaves] / (float)best.leaves;
    const esf_cells built = {best.tree, search_cost(m, best.tree.levels, d, blocks)};
    *cells = esf_arena_copy(arena, &built, 1, sizeof built);
    return esf_arena_status(arena);
}
