/* The cells strategy, for up to four columns. Space is cut at the codes' quantiles, a column at a
 * time, and each cell keeps only the codes that could win somewhere in it. A row's cost then hardly
 * depends on the size of the codebook. */
#include "core/base/numbers.h"
#include "core/search/cell_tree.h"

#include <math.h>

enum {
    FEWEST_LEAVES = 8,
    MOST_LEAVES = 1 << 18
};

/* A leaf lists the codes in a cube this much wider than itself, in gaps between codes. */
static const double REACH[2] = {1.8, 2.3}; /* for the winner, and with the runner-up */
static const float LISTING_COST = 55;      /* of a code in a leaf, for each column */
static const float SORTING_COST = 400;     /* of a code, in the levels above the leaves */

typedef struct {
    const esf_cell_kernels *kernels;
    esf_cell_tree tree;
} cell_index;

static const esf_cell_kernels *kernels_for(esf_isa isa) {
#if defined(__x86_64__)
    return isa == ESF_ISA_SSE2  ? &esf_cell_kernels_sse2
           : isa == ESF_ISA_AVX ? &esf_cell_kernels_avx
                                : &esf_cell_kernels_avx2;
#else
    (void)isa;
    return &esf_cell_kernels_neon;
#endif
}

static float search_cost(size_t levels, size_t d, float blocks) {
    return 10 + 2.5F * (float)levels + blocks * (2 + (float)d);
}

static size_t workspace_bytes(const void *index, size_t rows) {
    (void)index, (void)rows;
    return 0;
}

static float rank(const void *argument, const esf_pairing *batch, const esf_ranking *ranking,
                  esf_workspace workspace) {
    (void)workspace;
    const cell_index *index = argument;
    const size_t blocks = index->kernels->rank(&index->tree, batch, ranking);
    return (float)batch->n *
           search_cost(index->tree.levels, batch->d, (float)blocks / (float)batch->n);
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

static design design_for(const esf_plan *plan, size_t lanes, size_t wanted) {
    const size_t d = plan->codes.d;
    const float k = (float)plan->codes.k;
    design made = {0};
    made.leaves = choose_fans((float)wanted, d, lanes, &made.tree);
    const double width = esf_pow(k / (double)made.leaves, 1 / (double)d) + REACH[plan->runner_up];
    made.listed = fminf((float)esf_pow(width, (double)d), k);
    made.building = (float)d * (SORTING_COST * k + LISTING_COST * (float)made.leaves * made.listed);
    made.cost = made.building / plan->rows +
                search_cost(made.tree.levels, d, 0.5F + made.listed / (float)lanes);
    return made;
}

esf_strategy esf_cells_strategy(const esf_plan *plan, float cost_to_beat) {
    const esf_strategy none = {0};
    const size_t d = plan->codes.d;
    if (d > ESF_CELL_COLUMNS || plan->codes.dot ||
        search_cost(d, d, 1) + SORTING_COST * (float)(plan->codes.k * d) / plan->rows >
            cost_to_beat)
        return none;
    const esf_cell_kernels *kernels = kernels_for(plan->context->isa);
    design best = design_for(plan, kernels->lanes, FEWEST_LEAVES);
    for (size_t wanted = 2 * FEWEST_LEAVES; wanted <= MOST_LEAVES; wanted *= 2) {
        const design finer = design_for(plan, kernels->lanes, wanted);
        best = finer.cost < best.cost ? finer : best;
    }
    const esf_context one_thread = {.isa = plan->context->isa, .threads = 1};
    esf_plan sized = *plan;
    sized.context = best.building < 2 * ESF_LEAST_TASK_COST ? &one_thread : plan->context;
    if (best.cost > cost_to_beat ||
        !esf_build_cell_tree(&sized, kernels, best.leaves, best.listed, &best.tree))
        return none;
    const float blocks = (float)best.tree.first_block[best.leaves] / (float)best.leaves;
    return (esf_strategy){
        esf_arena_copy(plan->kept, &(cell_index){kernels, best.tree}, 1, sizeof(cell_index)),
        1,
        ESF_CELL_BATCH_ROWS,
        search_cost(best.tree.levels, d, blocks),
        workspace_bytes,
        rank};
}
