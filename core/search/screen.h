/* Codes quantised to 16 bits: the base of the flat, groups and projection strategies. */
#ifndef ESF_SEARCH_SCREEN_H
#define ESF_SEARCH_SCREEN_H

#include "core/search/bounds.h"
#include "core/search/strategy.h"
#include "simd/search/screen.h"

typedef struct esf_screen {
    const esf_screen_kernels *kernels;
    size_t k, d;
    size_t columns; /* d, and one more under the dot product */
    bool dot;
    float direct_cost;
    const float *centre, *origin; /* the latter is all zeros */
    esf_bounds bounds;
    float lifted_length; /* of every code and row, under the dot product */
    esf_packed packed;   /* in the codebook's order */
    /* Only while strategies are being built: k by columns, centred. */
    const float *points;
    esf_quantised quantised;
} esf_screen;

const esf_screen_kernels *esf_screen_kernels_for(esf_isa isa);

/* NULL if the codes are too large, too small or too wide to be bounded. */
const esf_screen *esf_screen_create(const esf_plan *plan, const esf_pairing *codes);

/* Quantises centred points that are no longer than the codes, all with `step`. */
esf_quantised esf_screen_quantise_points(const esf_screen *screen, const float *points,
                                         size_t count, float step, esf_arena *arena);

/* Packs the vectors that `slots` names, in that order; ESF_NO_UNIT is padding. NULL names all. */
esf_packed esf_screen_pack(const esf_screen *screen, const esf_quantised *vectors,
                           const uint32_t *slots, size_t slot_count, esf_arena *arena);

/* The costs of the screen's steps, for one row. */
float esf_quantise_cost(const esf_screen_kernels *kernels, size_t columns);
float esf_estimate_cost(const esf_screen_kernels *kernels, size_t columns, float codes);
float esf_decide_cost(const esf_screen_kernels *kernels, size_t d, float pairs);
/* Of all three, with one survivor. */
float esf_flat_cost(const esf_screen_kernels *kernels, size_t columns, size_t k);
/* Likewise by the podium strategy, among so many rows; infinite if it cannot take such codes. */
float esf_podium_cost(const esf_screen_kernels *kernels, size_t columns, size_t k, float rows);

#endif
