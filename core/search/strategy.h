/* A strategy rules codes out before the exact kernels decide. Which one runs never shows in a
 * result, so the choice may depend on the instruction set and on what earlier rows cost.
 *
 * Costs are rough CPU cycles, counted from the work done rather than read from a clock, so that
 * instruction counts repeat. Only their ratios matter. The coefficients in the cost functions are
 * fitted to timings on AMD Zen 3 and Zen 4, and esfera-sweep shows where they mislead. */
#ifndef ESF_SEARCH_STRATEGY_H
#define ESF_SEARCH_STRATEGY_H

#include "core/base/arena.h"
#include "core/base/numbers.h"
#include "simd/search/exact.h"

/* Waking other threads takes tens of microseconds, so a task should cost no less. */
#define ESF_LEAST_TASK_COST 2e5F

/* How many times faster than one lane a vector is. CPUs run fewer 512-bit operations a cycle. */
static inline float esf_pace(size_t lanes) {
    return lanes == 16 ? 10 : (float)lanes;
}

/* Hands out pieces of one block of memory. With no block, it only measures. */
typedef struct esf_workspace {
    char *memory;
    size_t used;
} esf_workspace;

static inline void *esf_workspace_take(esf_workspace *workspace, size_t bytes) {
    const size_t start = workspace->used;
    workspace->used += esf_round_up(bytes, ESF_CACHE_LINE);
    return workspace->memory ? workspace->memory + start : NULL;
}
#define ESF_TAKE(workspace, type, count)                                                           \
    ((type *)esf_workspace_take((workspace), (count) * sizeof(type)))

/* The same arrays from row `first` on. */
static inline esf_ranking esf_ranking_from(const esf_ranking *ranking, size_t first) {
    return (esf_ranking){ranking->winner + first, ranking->score + first,
                         ranking->runner_up ? ranking->runner_up + first : NULL,
                         ranking->runner_up ? ranking->runner_up_score + first : NULL};
}

typedef struct esf_strategy {
    const void *index; /* NULL if the strategy does not suit these codes */
    size_t fewest_rows, batch_rows;
    float hoped_cost; /* of a row, if the data is kind */
    size_t (*workspace_bytes)(const void *index, size_t rows);
    /* Ranks a batch and returns its cost. Rows that it cannot bound get the winner ESF_NO_UNIT. */
    float (*rank)(const void *index, const esf_pairing *batch, const esf_ranking *ranking,
                  esf_workspace workspace);
} esf_strategy;

/* What a strategy is built from. If memory runs out it gives up, and an arena tells. */
typedef struct esf_plan {
    esf_pairing codes;
    float rows;        /* how many will be searched */
    float direct_cost; /* of a row, by exhaustive search */
    bool runner_up;    /* whether it may be asked for */
    const esf_context *context;
    esf_arena *kept, *temporary;
} esf_plan;

struct esf_screen;

esf_strategy esf_cells_strategy(const esf_plan *plan, float cost_to_beat);
esf_strategy esf_podium_strategy(const struct esf_screen *screen);
esf_strategy esf_flat_strategy(const struct esf_screen *screen);
/* How many groups to try for; 0 if they could not beat this cost or repay their preparation. */
size_t esf_groups_worth_trying(const esf_plan *plan, float cost_to_beat);
esf_strategy esf_groups_strategy(const esf_plan *plan, const struct esf_screen *screen,
                                 size_t most);
esf_strategy esf_projection_strategy(const esf_plan *plan, const struct esf_screen *screen,
                                     float cost_to_beat);

#endif
