/* Which strategies are worth building, from the numbers of rows, codes and columns. */
#include "core/base/numbers.h"
#include "core/search/codebook.h"
#include "core/search/screen.h"

#include <stdatomic.h>

enum {
    FRESH_PAGE_CELLS = 1 << 17 /* from here on, a screen's memory is likely to need page faults */
};

/* A strategy must promise to take at most this share of the time that it would replace. */
static const float WORTHWHILE = 0.95F;
static const float PROJECTION_WORTHWHILE = 0.8F; /* its promises are the least sure */
static const float SETUP_COST = 6000;            /* of a screen's allocations */

static float direct_cost(const esf_pairing *codes, esf_isa isa) {
    const size_t lanes = isa == ESF_ISA_AVX512                       ? 16
                         : isa == ESF_ISA_AVX2 || isa == ESF_ISA_AVX ? 8
                                                                     : 4;
    const float d = (float)codes->d;
    const float padded = (float)esf_round_up(codes->d, ESF_PARTIAL_SUMS);
    const float per_vector = codes->d <= ESF_PARTIAL_SUMS ? 1.2F * d + 0.7F : 1.2F * padded + 20;
    /* A term of the dot product is two operations, not three. */
    return (codes->dot ? 0.8F : 1) * (float)codes->k * per_vector / esf_pace(lanes) + d / 3;
}

/* A row's share of the cost of creating a screen. */
static float screen_preparation(const esf_plan *plan) {
    const size_t k = plan->codes.k;
    const size_t columns = plan->codes.d + plan->codes.dot;
    const float per_cell = k * columns < FRESH_PAGE_CELLS ? 8 : 20;
    return (SETUP_COST + (float)k * (60 + per_cell * (float)columns)) / plan->rows;
}

/* Of a row by the better of the two plain screens, preparation included. */
static float plain_screen_cost(const esf_plan *plan) {
    const esf_screen_kernels *kernels = esf_screen_kernels_for(plan->context->isa);
    const size_t k = plan->codes.k;
    const size_t columns = plan->codes.d + plan->codes.dot;
    const float podium_cost = esf_podium_cost(kernels, columns, k, plan->rows);
    return fminf(esf_flat_cost(kernels, columns, k), podium_cost) + screen_preparation(plan);
}

static void plan_screens(const esf_plan *plan, float cost_to_beat, esf_strategy *strategies) {
    const float plain_cost = plain_screen_cost(plan);
    const size_t most_groups = esf_groups_worth_trying(plan, fminf(plain_cost, cost_to_beat));
    const bool cheap_to_try = screen_preparation(plan) < (1 - WORTHWHILE) * cost_to_beat;
    if (plain_cost > cost_to_beat && !(most_groups > 0 && cheap_to_try))
        return;
    const esf_screen *screen = esf_screen_create(plan, &plan->codes);
    if (!screen)
        return;
    strategies[ESF_FLAT] = esf_flat_strategy(screen);
    strategies[ESF_PODIUM] = esf_podium_strategy(screen);
    if (most_groups > 0)
        strategies[ESF_GROUPS] = esf_groups_strategy(plan, screen, most_groups);
    strategies[ESF_PROJECTION] =
        esf_projection_strategy(plan, screen, PROJECTION_WORTHWHILE * plain_cost);
}

static void plan_strategies(const esf_plan *plan, esf_strategy *strategies) {
    float cost_to_beat = WORTHWHILE * plan->direct_cost;
    strategies[ESF_CELLS] = esf_cells_strategy(plan, fminf(cost_to_beat, plain_screen_cost(plan)));
    if (strategies[ESF_CELLS].index)
        cost_to_beat = fminf(cost_to_beat, WORTHWHILE * strategies[ESF_CELLS].hoped_cost);
    plan_screens(plan, cost_to_beat, strategies);
}

esf_status esf_codebook_plan(esf_codebook *book, float rows, bool runner_up,
                             const esf_context *context) {
    book->isa = context->isa;
    book->direct_cost = direct_cost(&book->codes, book->isa);
    if (book->isa == ESF_ISA_SCALAR || book->codes.k < 2 || rows * book->direct_cost < SETUP_COST)
        return ESF_OK;
    esf_arena temporary = {0};
    const esf_context quiet = {.isa = context->isa, .threads = context->threads};
    const esf_plan plan = {book->codes, rows,         book->direct_cost, runner_up,
                           &quiet,      &book->arena, &temporary};
    const esf_strategy *strategies = book->strategies;
    plan_strategies(&plan, book->strategies);
    if (strategies[ESF_CELLS].index || strategies[ESF_FLAT].index)
        book->recent_cost = ESF_NEW(&book->arena, _Atomic float, ESF_STRATEGIES, 1);
    for (size_t s = 0; book->recent_cost && s < ESF_STRATEGIES; s++)
        atomic_init(&book->recent_cost[s], strategies[s].index ? ESF_UNTRIED : INFINITY);
    book->one_row_bytes = esf_codebook_workspace_bytes(book, 1);
    const bool failed = temporary.failed || book->arena.failed;
    esf_arena_free(&temporary);
    return failed ? ESF_ERROR_MEMORY : ESF_OK;
}
