/* The cells strategy, for up to three columns. Space is cut at the codes' quantiles, a column at a
 * time, and each cell keeps only the codes that could win somewhere in it. A row's cost then hardly
 * depends on the size of the codebook. */
#include "simd/search/cells.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/search/bounds.h"
#include "core/search/strategy.h"

#include <string.h>

enum {
    FEW_RIVALS = 12, /* thin a long list cheaply, before all meet all */
    MOST_LEAVES = 1 << 20,
    LANE_ROOM = 16, /* kernels read a vector past the end of a list */
    QUANTILE_SAMPLE = 512
};

static const float LEAVES_PER_CODE[ESF_CELL_COLUMNS] = {0.5F, 2, 8};
static const float MARGIN =
    0.25F; /* of the codes' extent: rows further out are searched directly */
static const float LEAF_COST = 1200;          /* of building one */
static const float PREPARATION_SHARE = 0.08F; /* of the direct time, at most */
static const float ROWS_PER_LEAF = 150;       /* fewer do not repay a finer tree */

typedef struct {
    const esf_cell_kernels *kernels;
    esf_cell_tree tree;
} cell_index;

typedef struct {
    const esf_plan *plan;
    cell_index *index;
    size_t d, rank;
    esf_box codes_box;
    esf_candidates lists[ESF_CELL_LEVELS + 1]; /* of the cell being cut at each level */
    uint32_t *kept;                            /* the leaves' lists, end to end */
    size_t *kept_end, kept_room;
    float budget; /* of cycles; the build is given up when it runs out */
} builder;

static float search_cost(size_t levels, size_t d, float blocks) {
    return 8 + 2 * (float)levels + blocks * (2 + (float)d);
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

static float clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

/* Quantiles of the codes inside the cell, and of its ends, so that an empty cell is cut evenly. */
static bool choose_cuts(const builder *build, size_t level, const esf_box *cell, float *cuts) {
    const esf_candidates *list = &build->lists[level];
    const size_t j = level % build->d;
    float values[QUANTILE_SAMPLE + 3];
    values[0] = clamp(build->codes_box.low[j], cell->low[j], cell->high[j]);
    values[1] = clamp(build->codes_box.high[j], cell->low[j], cell->high[j]);
    size_t count = 2;
    const size_t spacing = esf_divide_up(list->count, QUANTILE_SAMPLE);
    for (size_t i = 0; i < list->count; i += spacing) {
        bool inside = true;
        for (size_t c = 0; c < build->d; c++)
            inside &= (list->column[c][i] >= cell->low[c]) & (list->column[c][i] <= cell->high[c]);
        values[count] = list->column[j][i];
        count += inside;
    }
    uint32_t order[QUANTILE_SAMPLE + 2];
    if (esf_sort_order(values, count, order) != ESF_OK)
        return false;
    const size_t fan = build->index->tree.fan[level];
    float previous = cell->low[j];
    for (size_t cut = 0; cut + 1 < fan; cut++) {
        const float place = (float)((cut + 1) * (count - 1)) / (float)fan;
        const float below = values[order[(size_t)place]];
        const float above = values[order[(size_t)place + 1]];
        const float share = place - (float)(size_t)place;
        previous = cuts[cut] = clamp(below + share * (above - below), previous, cell->high[j]);
    }
    for (size_t cut = fan - 1; cut < build->index->kernels->lanes; cut++)
        cuts[cut] = NAN;
    return true;
}

static void thin(builder *build, const esf_candidates *from, const esf_box *cell,
                 esf_candidates *to) {
    const esf_cell_kernels *kernels = build->index->kernels;
    for (;; from = to) {
        const size_t before = from->count;
        const bool all_meet_all = before <= ESF_MOST_RIVALS;
        const size_t rivals = all_meet_all ? before : FEW_RIVALS * build->rank;
        kernels->filter(from, build->d, cell, rivals, build->rank, to);
        build->budget -= (float)before * (2 + (float)(rivals * build->d) / (float)kernels->lanes);
        if (all_meet_all || (to->count > ESF_MOST_RIVALS && 4 * to->count > 3 * before))
            return;
    }
}

static bool keep_leaf(builder *build, size_t leaf) {
    const esf_candidates *list = &build->lists[build->index->tree.levels];
    const size_t start = build->kept_end[leaf];
    if (list->count > build->kept_room - start)
        return false;
    memcpy(build->kept + start, list->code, list->count * sizeof *list->code);
    build->kept_end[leaf + 1] = start + list->count;
    return true;
}

static bool cut_cell(builder *build, size_t level, size_t number, const esf_box *cell) {
    const esf_cell_tree *tree = &build->index->tree;
    if (level == tree->levels)
        return keep_leaf(build, number);
    float *cuts = tree->cuts[level] + number * build->index->kernels->lanes;
    if (build->budget < 0 || !choose_cuts(build, level, cell, cuts))
        return false;
    const size_t fan = tree->fan[level];
    const size_t j = level % build->d;
    for (size_t part = 0; part < fan; part++) {
        esf_box child = *cell;
        child.low[j] = part > 0 ? cuts[part - 1] : cell->low[j];
        child.high[j] = part + 1 < fan ? cuts[part] : cell->high[j];
        thin(build, &build->lists[level], &child, &build->lists[level + 1]);
        if (!cut_cell(build, level + 1, number * fan + part, &child))
            return false;
    }
    return true;
}

static void fill_leaf(const builder *build, size_t leaf) {
    const esf_cell_tree *tree = &build->index->tree;
    const size_t lanes = build->index->kernels->lanes;
    const size_t d = build->d;
    size_t next = build->kept_end[leaf];
    for (size_t b = tree->first_block[leaf]; b < tree->first_block[leaf + 1]; b++) {
        float *block = tree->blocks + b * (d + 1) * lanes;
        for (size_t lane = 0; lane < lanes; lane++, next++) {
            const bool exists = next < build->kept_end[leaf + 1];
            const uint32_t code = exists ? build->kept[next] : INT32_MAX;
            for (size_t j = 0; j < d; j++)
                block[j * lanes + lane] =
                    exists ? build->plan->codes.codes[code * d + j] : INFINITY;
            memcpy(block + d * lanes + lane, &code, sizeof code);
        }
    }
}

/* Pads short lists to the length that most have, since a row pays more for a mispredicted loop than
 * for a block. Returns that length. */
static size_t pack_leaves(const builder *build, size_t leaves) {
    esf_cell_tree *tree = &build->index->tree;
    const size_t lanes = build->index->kernels->lanes;
    size_t usual = 0;
    for (size_t longer = leaves; 5 * longer > leaves && usual < 4;) {
        usual++;
        longer = 0;
        for (size_t leaf = 0; leaf < leaves; leaf++)
            longer += build->kept_end[leaf + 1] - build->kept_end[leaf] > usual * lanes;
    }
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        const size_t blocks =
            esf_divide_up(build->kept_end[leaf + 1] - build->kept_end[leaf], lanes);
        tree->first_block[leaf + 1] = tree->first_block[leaf] + (uint32_t)esf_max(blocks, usual);
    }
    tree->blocks =
        ESF_NEW(build->plan->kept, float, tree->first_block[leaves], (build->d + 1) * lanes);
    for (size_t leaf = 0; tree->blocks && leaf < leaves; leaf++)
        fill_leaf(build, leaf);
    return usual;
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
    for (size_t level = 0; (float)leaves < wanted && tree->fan[level] < lanes;
         level = (level + 1) % tree->levels) {
        leaves += leaves / tree->fan[level];
        tree->fan[level]++;
    }
    return leaves;
}

static bool list_all_codes(builder *build) {
    const esf_pairing *codes = &build->plan->codes;
    esf_candidates *all = &build->lists[0];
    float extent = 0;
    all->count = codes->k;
    for (uint32_t code = 0; code < codes->k; code++)
        all->code[code] = code;
    for (size_t j = 0; j < build->d; j++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t i = 0; i < codes->k; i++) {
            const float value = all->column[j][i] = codes->codes[i * build->d + j];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        build->codes_box.low[j] = low;
        build->codes_box.high[j] = high;
        extent = fmaxf(extent, high - low);
    }
    for (size_t j = 0; j < build->d; j++) {
        build->index->tree.box.low[j] = build->codes_box.low[j] - MARGIN * extent;
        build->index->tree.box.high[j] = build->codes_box.high[j] + MARGIN * extent;
    }
    return extent >= ESF_SHORTEST_LENGTH && extent <= ESF_LONGEST_LENGTH;
}

static bool allocate(builder *build, size_t leaves) {
    const esf_plan *plan = build->plan;
    esf_cell_tree *tree = &build->index->tree;
    const size_t room = plan->codes.k + LANE_ROOM;
    for (size_t level = 0, cells = 1; level < tree->levels; cells *= tree->fan[level++])
        tree->cuts[level] = ESF_NEW(plan->kept, float, cells, build->index->kernels->lanes);
    tree->first_block = ESF_NEW(plan->kept, uint32_t, leaves + 1, 1);
    for (size_t level = 0; level <= tree->levels; level++) {
        for (size_t j = 0; j < build->d; j++)
            build->lists[level].column[j] = ESF_NEW(plan->temporary, float, room, 1);
        build->lists[level].code = ESF_NEW(plan->temporary, uint32_t, room, 1);
    }
    build->kept_room = 64 * (leaves + plan->codes.k);
    build->kept = ESF_NEW(plan->temporary, uint32_t, build->kept_room, 1);
    build->kept_end = ESF_NEW(plan->temporary, size_t, leaves + 1, 1);
    return !plan->kept->failed && !plan->temporary->failed;
}

esf_strategy esf_cells_strategy(const esf_plan *plan) {
    const esf_strategy none = {0};
    const size_t d = plan->codes.d;
    const float k = (float)plan->codes.k;
    if (d > ESF_CELL_COLUMNS || plan->codes.dot || 1.3F * search_cost(d, d, 2) > plan->direct_cost)
        return none;
    const float budget = fminf(PREPARATION_SHARE * plan->rows * plan->direct_cost,
                               40 * LEAF_COST * LEAVES_PER_CODE[d - 1] * k);
    const float worthwhile = fmaxf(plan->rows / ROWS_PER_LEAF, sqrtf(plan->rows * k) / 50);
    const float wanted = fminf(fminf(LEAVES_PER_CODE[d - 1] * k, MOST_LEAVES),
                               fminf(worthwhile, (budget - 300 * k) / LEAF_COST / 2));
    if (wanted < (float)(4 << d))
        return none;
    builder build = {plan, ESF_NEW(plan->kept, cell_index, 1, 1), d, plan->runner_up ? 2 : 1,
                     .budget = budget};
    if (!build.index)
        return none;
    esf_cell_tree *tree = &build.index->tree;
    build.index->kernels = ESF_VECTOR_KERNELS(esf_cell_kernels, plan->context->isa);
    const size_t leaves = choose_fans(wanted, d, build.index->kernels->lanes, tree);
    if (!allocate(&build, leaves) || !list_all_codes(&build) || !cut_cell(&build, 0, 0, &tree->box))
        return none;
    const size_t usual_blocks = pack_leaves(&build, leaves);
    return (esf_strategy){build.index,         1,
                          ESF_CELL_BATCH_ROWS, search_cost(tree->levels, d, (float)usual_blocks),
                          workspace_bytes,     rank};
}
