/* The reference for matrix products. */
#include "simd/layers/products.h"

#include <math.h>

static void add_row(float *weights, float factor, const float *row, size_t panels) {
    for (size_t j = 0; j < panels * ESF_PANEL; j++)
        weights[j] = fmaf(factor, row[j], weights[j]);
}

static void multiply_panel(const esf_product *product, size_t row, size_t column, bool transposed) {
    float *sums = esf_panel_cell(product->out, row, column);
    for (size_t j = 0; !product->accumulate && j < ESF_PANEL; j++)
        sums[j] = 0;
    for (size_t i = 0; i < product->terms; i++) {
        const size_t term = transposed ? product->chosen_terms[i] : i;
        const float factor = transposed ? product->left[term * product->left_step + row]
                                        : product->left[row * product->left_step + term];
        add_row(sums, factor, esf_panel_cell(product->right, term, column), 1);
    }
}

static void multiply_by(const esf_product *product, bool transposed) {
    for (size_t panel = 0; panel < product->panels; panel++)
        for (size_t row = 0; row < product->rows; row++)
            multiply_panel(product, row, panel * ESF_PANEL, transposed);
}

static void multiply(const esf_product *product) {
    multiply_by(product, false);
}

static void multiply_transposed(const esf_product *product) {
    multiply_by(product, true);
}

static float dot(const esf_dots *job, size_t row, size_t unit) {
    const float *left = job->left + row * job->left_step;
    float sums[ESF_PANEL] = {0};
    for (size_t j = 0; j < job->panels * ESF_PANEL; j++)
        sums[j % ESF_PANEL] =
            fmaf(left[j], *esf_panel_cell(job->units, unit, j), sums[j % ESF_PANEL]);
    for (size_t half = ESF_PANEL / 2; half > 0; half /= 2)
        for (size_t j = 0; j < half; j++)
            sums[j] += sums[j + half];
    return sums[0];
}

static void dots(const esf_dots *job) {
    for (const uint32_t *row = job->chosen_rows; row < job->chosen_rows + job->rows; row++)
        for (size_t unit = 0; unit < job->unit_count; unit++)
            job->out[*row * job->out_step + unit] = dot(job, *row, unit);
}

const esf_product_kernels esf_product_kernels_scalar = {multiply, multiply_transposed, dots,
                                                        add_row};
