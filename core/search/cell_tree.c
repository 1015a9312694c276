/* Kanungo's filtering: each cell takes the list of the cell above, and drops the codes that a rival
 * beats all over it. */
#include "core/search/cell_tree.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/sort.h"

#include <math.h>
#include <string.h>

enum {
    FEW_RIVALS = 8,
    QUANTILE_SAMPLE = 512,
    PATIENCE = 6,       /* times the expected length of the lists */
    MOST_PADDED_TO = 4, /* blocks */
    LANE_ROOM = 8       /* kernels read a vector past the end of a list */
};

/* Of the codes' extent. Rows further out are searched directly. */
static const float MARGIN = 0.25F;

/* One of the cells of the first cut, with all below it. Each is a task. */
typedef struct {
    uint32_t *kept; /* the leaves' lists, end to end */
    size_t used;
    bool complete;
} branch;

typedef struct {
    const uint32_t *codes;
    size_t count;
} leaf_list;

typedef struct {
    const esf_tree_order *order;
    const esf_cell_kernels *kernels;
    esf_cell_tree *tree;
    size_t d, rank, leaves, branch_room;
    esf_box codes_box;
    esf_candidates all;
    esf_candidates *lists; /* [worker][level]: of the cell that is being cut below that level */
    branch *branches;
    leaf_list *leaf_lists;
} builder;

static float clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

/* Quantiles of the codes inside the cell, and of its ends, so that an empty cell is cut evenly. */
static bool choose_cuts(const builder *build, const esf_candidates *list, size_t level,
                        const esf_box *cell, float *cuts) {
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
    const size_t fan = build->tree->fan[level];
    float previous = cell->low[j];
    for (size_t cut = 0; cut + 1 < fan; cut++) {
        const float place = (float)((cut + 1) * (count - 1)) / (float)fan;
        const float below = values[order[(size_t)place]];
        const float above = values[order[(size_t)place + 1]];
        const float share = place - (float)(size_t)place;
        previous = cuts[cut] = clamp(below + share * (above - below), previous, cell->high[j]);
    }
    for (size_t cut = fan - 1; cut < build->kernels->lanes; cut++)
        cuts[cut] = NAN;
    return true;
}

/* A few rivals thin a long list cheaply. More follow for as long as they remove a quarter. */
static void thin(const builder *build, const esf_candidates *from, const esf_box *cell,
                 esf_candidates *to) {
    size_t before = from->count;
    size_t rivals = FEW_RIVALS * build->rank;
    build->kernels->filter(from, build->d, cell, rivals, build->rank, to);
    while (before > rivals && to->count > build->kernels->lanes &&
           (rivals < ESF_MOST_RIVALS || 4 * to->count < 3 * before)) {
        before = to->count;
        rivals = ESF_MOST_RIVALS;
        build->kernels->filter(to, build->d, cell, rivals, build->rank, to);
    }
}

static bool keep_leaf(const builder *build, const esf_candidates *list, size_t leaf, branch *own) {
    if (list->count > build->branch_room - own->used)
        return false;
    memcpy(own->kept + own->used, list->code, list->count * sizeof *list->code);
    build->leaf_lists[leaf] = (leaf_list){own->kept + own->used, list->count};
    own->used += list->count;
    return true;
}

static float *cuts_of(const builder *build, size_t level, size_t number) {
    return build->tree->cuts[level] + number * build->kernels->lanes;
}

/* Builds one part of a cell that has been cut, and everything below it. */
static bool build_part(const builder *build, const esf_candidates *from, size_t level,
                       size_t number, esf_box cell, esf_candidates *lists, branch *own) {
    const esf_cell_tree *tree = build->tree;
    const size_t fan = tree->fan[level];
    const size_t part = number % fan;
    const size_t j = level % build->d;
    const float *cuts = cuts_of(build, level, number / fan);
    cell.low[j] = part > 0 ? cuts[part - 1] : cell.low[j];
    cell.high[j] = part + 1 < fan ? cuts[part] : cell.high[j];
    esf_candidates *list = &lists[level];
    thin(build, from, &cell, list);
    if (++level == tree->levels)
        return keep_leaf(build, list, number, own);
    bool built = choose_cuts(build, list, level, &cell, cuts_of(build, level, number));
    for (size_t below = 0; built && below < tree->fan[level]; below++)
        built = build_part(build, list, level, number * tree->fan[level] + below, cell, lists, own);
    return built;
}

static esf_status build_branch(void *argument, const esf_task *task) {
    const builder *build = argument;
    /* Copies, so that workers do not write to one cache line. */
    esf_candidates lists[ESF_CELL_LEVELS];
    memcpy(lists, build->lists + task->worker * ESF_CELL_LEVELS, sizeof lists);
    branch own = build->branches[task->index];
    build->branches[task->index].complete =
        build_part(build, &build->all, 0, task->index, build->tree->box, lists, &own);
    return ESF_OK;
}

static void fill_leaf(const builder *build, size_t leaf) {
    const esf_cell_tree *tree = build->tree;
    const leaf_list list = build->leaf_lists[leaf];
    const size_t lanes = build->kernels->lanes;
    const size_t d = build->d;
    size_t next = 0;
    for (size_t b = tree->first_block[leaf]; b < tree->first_block[leaf + 1]; b++) {
        float *block = tree->blocks + b * (d + 1) * lanes;
        for (size_t lane = 0; lane < lanes; lane++, next++) {
            const bool exists = next < list.count;
            const uint32_t code = exists ? list.codes[next] : INT32_MAX;
            for (size_t j = 0; j < d; j++)
                block[j * lanes + lane] = exists ? build->order->codes[code * d + j] : INFINITY;
            memcpy(block + d * lanes + lane, &code, sizeof code);
        }
    }
}

static esf_status fill_branch(void *argument, const esf_task *task) {
    const builder *build = argument;
    const size_t leaves = build->leaves / build->tree->fan[0];
    for (size_t leaf = task->index * leaves; leaf < (task->index + 1) * leaves; leaf++)
        fill_leaf(build, leaf);
    return ESF_OK;
}

/* Pads short lists to the length that four in five have, since a row pays more for a mispredicted
 * loop than for a block. */
static bool place_leaves(const builder *build) {
    esf_cell_tree *tree = build->tree;
    const size_t lanes = build->kernels->lanes;
    size_t usual = 0;
    for (size_t longer = build->leaves; 5 * longer > build->leaves && usual < MOST_PADDED_TO;) {
        usual++;
        longer = 0;
        for (size_t leaf = 0; leaf < build->leaves; leaf++)
            longer += build->leaf_lists[leaf].count > usual * lanes;
    }
    for (size_t leaf = 0; leaf < build->leaves; leaf++) {
        const size_t blocks = esf_divide_up(build->leaf_lists[leaf].count, lanes);
        tree->first_block[leaf + 1] = tree->first_block[leaf] + (uint32_t)esf_max(blocks, usual);
    }
    tree->blocks = ESF_NEW(build->order->kept, float, tree->first_block[build->leaves],
                           (build->d + 1) * lanes);
    return tree->blocks != NULL;
}

static bool list_all_codes(builder *build) {
    const float *codes = build->order->codes;
    const size_t k = build->order->shape->k;
    esf_candidates *all = &build->all;
    float extent = 0;
    all->count = k;
    for (uint32_t code = 0; code < k; code++)
        all->code[code] = code;
    for (size_t j = 0; j < build->d; j++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t i = 0; i < k; i++) {
            const float value = all->column[j][i] = codes[i * build->d + j];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        for (size_t lane = 0; lane < LANE_ROOM; lane++)
            all->column[j][k + lane] = INFINITY;
        build->codes_box.low[j] = low;
        build->codes_box.high[j] = high;
        extent = fmaxf(extent, high - low);
    }
    for (size_t j = 0; j < build->d; j++) {
        build->tree->box.low[j] = build->codes_box.low[j] - MARGIN * extent;
        build->tree->box.high[j] = build->codes_box.high[j] + MARGIN * extent;
    }
    return extent >= ESF_SHORTEST_LENGTH && extent <= ESF_LONGEST_LENGTH;
}

static esf_candidates new_list(const builder *build) {
    const size_t room = build->order->shape->k + LANE_ROOM;
    esf_candidates list = {.code = ESF_NEW(build->order->temporary, uint32_t, room, 1),
                           .place = ESF_NEW(build->order->temporary, uint32_t, room, 1)};
    for (size_t j = 0; j < build->d; j++)
        list.column[j] = ESF_NEW(build->order->temporary, float, room, 1);
    return list;
}

static bool allocate(builder *build) {
    const esf_tree_order *order = build->order;
    esf_cell_tree *tree = build->tree;
    const size_t workers = esf_worker_count(order->context, tree->fan[0]);
    for (size_t level = 0, cells = 1; level < tree->levels; cells *= tree->fan[level++])
        tree->cuts[level] = ESF_NEW(order->kept, float, cells, build->kernels->lanes);
    tree->first_block = ESF_NEW(order->kept, uint32_t, build->leaves + 1, 1);
    build->all = new_list(build);
    build->leaf_lists = ESF_NEW(order->temporary, leaf_list, build->leaves, 1);
    build->lists = ESF_NEW(order->temporary, esf_candidates, workers, ESF_CELL_LEVELS);
    for (size_t worker = 0; build->lists && worker < workers; worker++)
        for (size_t level = 0; level < tree->levels; level++)
            build->lists[worker * ESF_CELL_LEVELS + level] = new_list(build);
    build->branches = ESF_NEW(order->temporary, branch, tree->fan[0], 1);
    for (size_t b = 0; build->branches && b < tree->fan[0]; b++)
        build->branches[b].kept = ESF_NEW(order->temporary, uint32_t, build->branch_room, 1);
    return !order->kept->failed && !order->temporary->failed;
}

esf_status esf_build_cell_tree(const esf_tree_order *order, esf_cell_tree *tree) {
    const size_t branches = tree->fan[0];
    builder build = {order,
                     order->shape->machine->cells,
                     tree,
                     .d = order->shape->d,
                     .rank = order->shape->count,
                     .leaves = order->leaves,
                     .branch_room =
                         PATIENCE * order->leaves / branches * ((size_t)order->listed + 1)};
    if (!allocate(&build))
        return ESF_ERROR_MEMORY;
    if (!list_all_codes(&build) || !choose_cuts(&build, &build.all, 0, &tree->box, tree->cuts[0]))
        return ESF_OK;
    ESF_TRY(esf_parallel_for(order->context, NULL, branches, build_branch, &build));
    for (size_t b = 0; b < branches; b++)
        if (!build.branches[b].complete)
            return ESF_OK;
    if (!place_leaves(&build))
        return ESF_ERROR_MEMORY;
    return esf_parallel_for(order->context, NULL, branches, fill_branch, &build);
}
