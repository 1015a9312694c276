/* The groups strategy, for clustered codes or few columns. A row meets the groups' centres, then
 * the codes of its home group, then only those groups that reach far enough toward it. */
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/esfera/search.h"
#include "core/search/grouping.h"
#include "core/search/sieve.h"

enum {
    FEWEST_CODES_PER_GROUP = 6,
    FEWEST_GROUPS = 18,
    MOST_GROUPS = 2048 /* the tables grow with its square */
};

static const float GROUPS_PER_ROOT = 3;      /* times the root of k: balances centres and members */
static const float BRANCHING_COST = 110;     /* of the lists, and of mispredicting their lengths */
static const float ONE_ROW_PENALTY = 1.7F;   /* listed blocks are loaded for one row, not a tile */
static const float PREPARATION_SHARE = 0.1F; /* of the time to beat, at most */

typedef struct {
    const esf_screen *screen;
    size_t count;
    esf_packed centres, members;
    esf_group_tables tables;
} group_index;

typedef struct {
    esf_quantised rows;
    esf_sheet centres, members;
    esf_pair *pairs;
} group_work;

static float search_cost(const esf_screen_kernels *kernels, size_t columns, size_t groups,
                         float codes, float pairs) {
    return esf_quantise_cost(kernels, columns) + BRANCHING_COST +
           esf_estimate_cost(kernels, columns, (float)groups) +
           esf_estimate_cost(kernels, columns, codes * ONE_ROW_PENALTY) +
           esf_decide_cost(kernels, columns, pairs);
}

/* If only a row's home group is searched. */
static float hoped_cost(const esf_screen_kernels *kernels, size_t columns, size_t groups,
                        size_t k) {
    const size_t home = esf_round_up(k / groups, ESF_BLOCKS_PER_RUN * kernels->lanes);
    return search_cost(kernels, columns, groups, (float)home, 1);
}

static void lay_out(const group_index *index, size_t n, esf_workspace *workspace,
                    group_work *work) {
    const esf_screen *screen = index->screen;
    /* The home group and its neighbours are each padded to a whole run. */
    const size_t blocks = index->members.blocks + 2 * ESF_BLOCKS_PER_RUN;
    work->rows = esf_take_quantised(workspace, screen, n);
    work->centres = esf_take_sheet(workspace, screen, index->centres.blocks, n);
    work->members = esf_take_sheet(workspace, screen, blocks, n);
    work->members.list_stride = blocks + ESF_MOST_LANES;
    work->members.list = ESF_TAKE(workspace, uint32_t, n * work->members.list_stride);
    work->members.listed = ESF_TAKE(workspace, uint32_t, n);
    work->pairs = ESF_TAKE(workspace, esf_pair, esf_pair_room(screen, n));
}

static size_t workspace_bytes(const void *index, size_t rows) {
    esf_workspace measure = {0};
    group_work work;
    lay_out(index, rows, &measure, &work);
    return measure.used;
}

static float rank(const void *argument, const esf_pairing *batch, const esf_ranking *ranking,
                  esf_workspace workspace) {
    const group_index *index = argument;
    const esf_screen *screen = index->screen;
    const esf_screen_kernels *kernels = screen->kernels;
    const size_t n = batch->n;
    group_work work;
    lay_out(index, n, &workspace, &work);
    esf_homes homes;
    float *limit = homes.limit;
    float *reach = homes.reach;

    if (!esf_sieve_quantise(screen, batch->rows, &work.rows))
        return esf_give_up(batch, ranking, esf_quantise_cost(kernels, screen->columns));
    kernels->estimate_all(&work.rows, &index->centres, &work.centres, esf_rows_after(batch));
    kernels->least(&work.centres, n, 1, homes.at_home);
    kernels->list_home(&work.centres, n, homes.at_home, &index->tables, homes.group, &work.members);
    kernels->estimate_listed(&work.rows, &index->members, &work.members);

    esf_sieve_contenders(screen, &work.rows, &work.members, esf_places(ranking), limit, reach);
    for (size_t i = 0; i < n; i++) {
        const float slop = 3 * esf_estimate_slop(&screen->bounds, work.rows.length[i]);
        homes.at_home[i] += slop;
        limit[i] += slop;
    }
    kernels->list_neighbours(&work.centres, n, &homes, &index->tables, &work.members);
    kernels->estimate_listed(&work.rows, &index->members, &work.members);

    esf_sieve_contenders(screen, &work.rows, &work.members, esf_places(ranking), limit, reach);
    const size_t most = esf_most_pairs(screen, n);
    const size_t pairs =
        kernels->select(&work.members, n, limit, index->members.code, most, work.pairs);
    if (pairs > most)
        return esf_give_up(batch, ranking, esf_flat_cost(kernels, screen->columns, screen->k));
    esf_sieve_decide(screen, batch, work.pairs, pairs, ranking);

    size_t blocks = 0;
    for (size_t i = 0; i < n; i++)
        blocks += work.members.done[i];
    return (float)n * search_cost(kernels, screen->columns, index->count,
                                  (float)(blocks * kernels->lanes) / (float)n,
                                  (float)pairs / (float)n);
}

static void pack_members(const esf_plan *plan, const esf_grouping *groups, group_index *index) {
    const esf_screen *screen = index->screen;
    const size_t lanes = screen->kernels->lanes;
    uint32_t *first_block = ESF_NEW(plan->kept, uint32_t, groups->count + 1, 1);
    uint32_t *filled = ESF_NEW(plan->temporary, uint32_t, groups->count, 1);
    uint32_t *slots = ESF_NEW(plan->temporary, uint32_t, screen->k + groups->count * lanes, 1);
    if (!first_block || !filled || !slots)
        return;
    for (size_t g = 0; g < groups->count; g++)
        first_block[g + 1] = first_block[g] + (uint32_t)esf_divide_up(groups->size[g], lanes);
    const size_t slot_count = first_block[groups->count] * lanes;
    for (size_t slot = 0; slot < slot_count; slot++)
        slots[slot] = ESF_NO_UNIT;
    for (uint32_t code = 0; code < screen->k; code++) {
        const uint32_t group = groups->group_of_code[code];
        slots[first_block[group] * lanes + filled[group]++] = code;
    }
    index->members = esf_screen_pack(screen, &screen->quantised, slots, slot_count, plan->kept);
    index->tables.first_block = first_block;
}

/* toward[g][h] becomes the most that g's estimate exceeds h's at any code of group g, and
 * spread[g] the most of half such a code's squared distance from its centre. */
static void measure_extents(const esf_plan *plan, const esf_grouping *groups,
                            const group_index *index, float *restrict toward,
                            float *restrict spread) {
    const esf_screen *screen = index->screen;
    const esf_sheet sheet =
        esf_new_sheet(plan->temporary, screen, index->centres.blocks, ESF_BATCH_ROWS);
    for (size_t cell = 0; cell < groups->count * groups->count; cell++)
        toward[cell] = -INFINITY;
    for (size_t first = 0; sheet.estimates && first < screen->k; first += ESF_BATCH_ROWS) {
        esf_quantised codes = screen->quantised;
        codes.n = esf_min(screen->k - first, ESF_BATCH_ROWS);
        codes.cells += first * codes.stride;
        codes.step += first;
        screen->kernels->estimate_all(&codes, &index->centres, &sheet, (esf_upcoming){0});
        for (size_t i = 0; i < codes.n; i++) {
            const float *estimates = sheet.estimates + i * sheet.stride;
            const size_t group = groups->group_of_code[first + i];
            spread[group] = fmaxf(spread[group], estimates[group] + screen->packed.bias[first + i]);
            float *most = toward + group * groups->count;
            for (size_t home = 0; home < groups->count; home++) {
                const float excess = estimates[group] - estimates[home];
                most[home] = excess > most[home] ? excess : most[home];
            }
        }
    }
}

static void fill_tables(const esf_plan *plan, const esf_grouping *groups, group_index *index) {
    const esf_bounds *bounds = &index->screen->bounds;
    const size_t count = groups->count;
    const size_t stride = esf_round_up(count, ESF_BLOCKS_PER_RUN * index->screen->kernels->lanes);
    float *extent = ESF_NEW(plan->kept, float, count, stride);
    float *separation = ESF_NEW(plan->kept, float, count, stride);
    float *toward = ESF_NEW(plan->temporary, float, count, count);
    float *squared = ESF_NEW(plan->temporary, float, count, count);
    float *radius = ESF_NEW(plan->kept, float, stride, 1);
    if (!extent || !separation || !toward || !squared || !radius)
        return;
    measure_extents(plan, groups, index, toward, radius);
    const esf_pairing centres = {groups->centres, groups->centres,        count,
                                 count,           index->screen->columns, false};
    ESF_KERNELS(esf_exact_kernels, plan->context->isa)->scores(&centres, squared);
    const float slop = esf_estimate_slop(bounds, bounds->code_length);
    for (size_t home = 0; home < count; home++) {
        radius[home] = sqrtf(2 * (radius[home] + slop)) * (1 + bounds->rounding);
        for (size_t g = 0; g < stride; g++)
            extent[home * stride + g] =
                g < count && g != home ? toward[g * count + home] + slop : NAN;
        for (size_t g = 0; g < count; g++)
            separation[home * stride + g] =
                sqrtf(squared[home * count + g]) * (1 + bounds->rounding) + 2 * bounds->code_error;
    }
    index->tables.stride = stride;
    index->tables.extent = extent;
    index->tables.radius = radius;
    index->tables.separation = separation;
}

size_t esf_groups_worth_trying(const esf_plan *plan, float cost_to_beat) {
    const esf_screen_kernels *kernels = esf_screen_kernels_for(plan->context->isa);
    const size_t k = plan->codes.k;
    const size_t columns = plan->codes.d + plan->codes.dot;
    /* Each centre meets every code as a seed, in the rounds of k-means, and for the tables. */
    const float cost_per_group = 4 * esf_flat_cost(kernels, columns, k);
    const float affordable = PREPARATION_SHARE * plan->rows * cost_to_beat / cost_per_group;
    const size_t wanted = esf_min(esf_min(k / FEWEST_CODES_PER_GROUP, MOST_GROUPS),
                                  (size_t)(GROUPS_PER_ROOT * sqrtf((float)k)));
    const size_t most = affordable < (float)wanted ? (size_t)affordable : wanted;
    const bool hopeful =
        most >= FEWEST_GROUPS && hoped_cost(kernels, columns, most / 2, k) < cost_to_beat;
    return hopeful ? most : 0;
}

esf_strategy esf_groups_strategy(const esf_plan *plan, const esf_screen *screen, size_t most) {
    const esf_strategy none = {0};
    const size_t k = screen->k;
    const esf_grouping groups = esf_group_codes(plan, screen, most);
    group_index *index = ESF_NEW(plan->kept, group_index, 1, 1);
    if (groups.count < 2 || !index)
        return none;
    const esf_quantised centres = esf_screen_quantise_points(screen, groups.centres, groups.count,
                                                             screen->packed.step, plan->temporary);
    if (plan->temporary->failed)
        return none;
    *index =
        (group_index){screen, groups.count,
                      .centres = esf_screen_pack(screen, &centres, NULL, groups.count, plan->kept)};
    pack_members(plan, &groups, index);
    fill_tables(plan, &groups, index);
    return (esf_strategy){index,
                          1,
                          esf_sieve_batch_rows(groups.count + k / 8),
                          hoped_cost(screen->kernels, screen->columns, groups.count, k),
                          workspace_bytes,
                          rank};
}
