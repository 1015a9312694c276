/* Matrix products for layers of neurons. Every term joins its sum by one fused multiply-add. */
#ifndef ESF_SIMD_LAYERS_PRODUCTS_H
#define ESF_SIMD_LAYERS_PRODUCTS_H

#include "simd/family.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ESF_PANEL = 16,   /* columns that lie side by side; widths are padded to whole panels */
    ESF_TILE_ROWS = 6 /* products are fastest on a multiple of this many rows */
};

/* A matrix cut into panels of columns. With a panel_step of ESF_PANEL it is row-major, and with a
 * row_step of ESF_PANEL each panel is contiguous. */
typedef struct esf_panels {
    float *values;
    size_t row_step, panel_step;
} esf_panels;

static inline float *esf_panel_cell(esf_panels matrix, size_t row, size_t column) {
    return matrix.values + row * matrix.row_step + column / ESF_PANEL * matrix.panel_step +
           column % ESF_PANEL;
}

/* out[i][j] is the sum over terms t of left[i][t] * right[t][j], in the order of the terms. */
typedef struct esf_product {
    const float *left; /* row-major */
    size_t left_step;
    esf_panels right, out;
    size_t rows, panels, terms;
    const uint32_t *chosen_terms; /* for multiply_transposed */
    bool accumulate;              /* the sums start from `out`, not from zero */
} esf_product;

/* out[i * out_step + u] is the dot product of row i of `left` and row u of `units`, for each chosen
 * i. Term j joins partial sum j % ESF_PANEL, and those are folded by halves. */
typedef struct esf_dots {
    const float *left;
    size_t left_step;
    const uint32_t *chosen_rows;
    size_t rows;
    esf_panels units;
    size_t unit_count, panels;
    float *out;
    size_t out_step;
} esf_dots;

typedef struct esf_product_kernels {
    void (*multiply)(const esf_product *product);
    /* The same with left[t][i], over the chosen terms alone. */
    void (*multiply_transposed)(const esf_product *product);
    void (*dots)(const esf_dots *dots);
    /* weights[j] += factor * row[j] */
    void (*add_row)(float *weights, float factor, const float *row, size_t panels);
} esf_product_kernels;

ESF_DECLARE_KERNELS(esf_product_kernels);

#endif
