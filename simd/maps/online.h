/* The two halves of a step of online training: find one row's winner, then move some units. The
 * codes change at every step, so nothing can be prepared for the search but their layout. */
#ifndef ESF_SIMD_MAPS_ONLINE_H
#define ESF_SIMD_MAPS_ONLINE_H

#include "simd/family.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ESF_LAYER_PADDING = 16 /* the lanes of the widest vector */
};

/* Codes in a layout that only the kernel table knows. The cells start zeroed. Each array has room
 * for the units rounded up to a multiple of ESF_LAYER_PADDING. */
typedef struct esf_layer {
    size_t units, d;
    bool dot;       /* the largest dot product wins, not the smallest squared distance */
    bool gaps;      /* rows may have missing cells */
    float *cells;   /* d for each unit */
    float *bounds;  /* scratch, one for each unit */
    uint32_t *open; /* likewise */
} esf_layer;

/* Consecutive units and how far each moves. ESF_LAYER_PADDING floats on either side of the weights
 * must be readable. */
typedef struct esf_span {
    uint32_t first, count;
    const float *weights;
} esf_span;

typedef struct esf_online_kernels {
    /* Stores -0 as 0, the only number that a weight of zero would change. */
    void (*put)(const esf_layer *layer, size_t unit, const float *code);
    void (*get)(const esf_layer *layer, size_t unit, float *code);
    /* The winner and its score, as the exact kernels define them. */
    uint32_t (*find_winner)(const esf_layer *layer, const float *row, float *score);
    /* w += weight * (x - w), in float32 and unfused, for each cell that the row has. The spans are
     * in rising order and do not overlap, and x - w never overflows. */
    void (*pull)(const esf_layer *layer, const float *row, const esf_span *spans, size_t count);
} esf_online_kernels;

ESF_DECLARE_KERNELS(esf_online_kernels);

#endif
