/* What the search's steps cost on each instruction set, and from that what a strategy should.
 *
 * Costs are rough CPU cycles. They are counted from the work done rather than read from a clock, so
 * that instruction counts repeat. Only their ratios matter, and they never sway a result.
 * esfera-sweep shows where they mislead. */
#ifndef ESF_SEARCH_COSTS_H
#define ESF_SEARCH_COSTS_H

#include "core/esfera/base.h"
#include "simd/search/cells.h"
#include "simd/search/screen.h"

/* Waking other threads takes tens of microseconds, so a task should cost no less. */
#define ESF_LEAST_TASK_COST 2e5F

/* So much each, and so much more for each of its columns or words. */
typedef struct esf_linear_cost {
    float each, per_item;
} esf_linear_cost;

static inline float esf_cost_of(esf_linear_cost cost, size_t items) {
    return cost.each + cost.per_item * (float)items;
}

/* An instruction set's kernels, and the costs of their steps. */
typedef struct esf_search_machine {
    const esf_exact_kernels *exact;
    const esf_screen_kernels *screen; /* NULL for the reference, as are the cells' */
    const esf_cell_kernels *cells;
    /* A row's exact cost against a code, by columns: in a tile of up to 16 columns, in a wider one,
     * and as a pair on its own. */
    esf_linear_cost narrow, wide, pair;
    esf_linear_cost quantise;    /* a row of a tile, by columns */
    float short_word, byte_word; /* of a key in a tile */
    float top_key;               /* keeping a key in order in registers, for each kept */
    float stored_key;            /* storing it and reading it again */
    float folded_key;            /* taking it into its block's minimum */
    esf_linear_cost block;       /* one row's keys for a block, by words */
    float listed;                /* finding a pair or a block among the keys, and ranking it */
    float sorted;                /* a place among many, for each doubling of their number */
    float tile_row, single_row;  /* all else that a row costs */
    float allocation;
    /* The cells' tree: a row's step down, a block of a leaf by columns, and in building it a code
     * above the leaves and a code in one, for each column. */
    float cell_level;
    esf_linear_cost cell_block;
    float cell_sorting, cell_listing;
} esf_search_machine;

const esf_search_machine *esf_search_machine_for(esf_isa isa);

/* In the order in which rows that one leaves are handed to the next. */
typedef enum esf_strategy {
    ESF_BY_CELLS,
    ESF_BY_BYTES,    /* the 8-bit screen */
    ESF_BY_TOP_KEYS, /* the 16-bit screen, keeping only the lowest keys */
    ESF_BY_SHORTS,   /* the 16-bit screen */
    ESF_DIRECTLY,
    ESF_STRATEGIES
} esf_strategy;

/* A search for the best `count` of k codes. */
typedef struct esf_search_shape {
    const esf_search_machine *machine;
    size_t k, d, count;
    esf_screen_form form;
} esf_search_shape;

static inline size_t esf_tile_rows(const esf_search_machine *machine) {
    return 2 * machine->screen->lanes;
}

size_t esf_screen_columns(size_t d, esf_screen_form form);
size_t esf_screen_words(size_t d, esf_screen_form form, bool bytes);

/* Whether a tile had better keep only each block's least key. */
bool esf_keys_by_blocks(const esf_search_shape *shape, bool bytes);

/* Of one row: in a full tile, or alone. Both are infinite where the strategy does not apply. */
float esf_tile_cost(const esf_search_shape *shape, esf_strategy strategy);
float esf_single_cost(const esf_search_shape *shape, esf_strategy strategy);
/* Of each of n rows, if no more codes survive than are wanted. Not for the cells. */
float esf_hoped_cost(const esf_search_shape *shape, esf_strategy strategy, size_t n);
/* Of a code that survives a screen. */
float esf_survivor_cost(const esf_search_shape *shape);
/* Of quantising the codes. */
float esf_screen_cost(const esf_search_shape *shape);
/* Of each of n rows by the best of those strategies, whose screen serves so many rows in all. */
float esf_least_cost(const esf_search_shape *shape, size_t n, float rows_served);

#endif
