/* Which strategies are worth building, from the numbers of rows, codes and columns. */
#include "core/search/codebook.h"
#include "core/search/screen.h"

#include <stdatomic.h>

/* A strategy must promise to take at most this share of the time that it would replace. */
static const float WORTHWHILE = 0.8F;
static const float SETUP_COST = 4000; /* of a screen's allocations */

static size_t exact_lanes(esf_isa isa) {
    return isa == ESF_ISA_AVX512 ? 16 : isa == ESF_ISA_AVX2 || isa == ESF_ISA_AVX ? 8 : 4;
}

static float direct_cost(const esf_pairing *codes, esf_isa isa) {
    const float d = (float)codes->d;
    const float per_vector = codes->d <= 8 && !codes->dot   ? 0.8F * d + 0.7F
                             : codes->d <= ESF_PARTIAL_SUMS ? d + 2
                                                            : d + 16;
    return (float)codes->k * per_vector / (float)exact_lanes(isa) + d / 4;
}

static void plan_screens(const esf_plan *plan, esf_strategy *strategies) {
    const esf_pairing *codes = &plan->codes;
    const float flat_cost =
        esf_flat_cost(esf_screen_kernels_for(plan->context->isa), codes->d, codes->k);
    const float preparation = SETUP_COST + (float)codes->k * (40 + 3 * (float)codes->d);
    const bool groups_could_win = codes->k >= 256 && plan->rows >= 4000 && plan->direct_cost > 250;
    if (fminf(flat_cost, esf_podium_cost(esf_screen_kernels_for(plan->context->isa),
                                         codes->d + codes->dot, codes->k)) +
                preparation / plan->rows >
            WORTHWHILE * plan->direct_cost &&
        !groups_could_win)
        return;
    const esf_screen *screen = esf_screen_create(plan, codes);
    if (!screen)
        return;
    strategies[ESF_FLAT] = esf_flat_strategy(screen);
    strategies[ESF_PODIUM] = esf_podium_strategy(screen);
    strategies[ESF_GROUPS] = esf_groups_strategy(plan, screen);
    strategies[ESF_PROJECTION] = esf_projection_strategy(plan, screen, WORTHWHILE * flat_cost);
}

esf_status esf_codebook_plan(esf_codebook *book, float rows, bool runner_up, esf_isa isa) {
    book->isa = isa;
    book->direct_cost = direct_cost(&book->codes, isa);
    if (isa == ESF_ISA_SCALAR || book->codes.k < 2 || rows * book->direct_cost < SETUP_COST)
        return ESF_OK;
    esf_arena temporary = {0};
    const esf_context one_thread = {.isa = isa, .threads = 1};
    const esf_plan plan = {book->codes, rows,         book->direct_cost, runner_up,
                           &one_thread, &book->arena, &temporary};
    esf_strategy *strategies = book->strategies;
    strategies[ESF_CELLS] = esf_cells_strategy(&plan);
    if (!strategies[ESF_CELLS].index)
        plan_screens(&plan, strategies);
    if (strategies[ESF_CELLS].index || strategies[ESF_FLAT].index)
        book->recent_cost = ESF_NEW(&book->arena, _Atomic float, ESF_STRATEGIES, 1);
    for (size_t s = 0; book->recent_cost && s < ESF_STRATEGIES; s++)
        atomic_init(&book->recent_cost[s],
                    strategies[s].index ? strategies[s].hoped_cost : INFINITY);
    book->one_row_bytes = esf_codebook_workspace_bytes(book, 1);
    const bool failed = temporary.failed || book->arena.failed;
    esf_arena_free(&temporary);
    return failed ? ESF_ERROR_MEMORY : ESF_OK;
}
