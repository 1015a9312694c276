/* The kernels of simd/layers: n rows, k units and d inputs. */
#include "core/base/numbers.h"
#include "simd/layers/neurons.h"
#include "validate/kernel.h"

#include <math.h>
#include <string.h>

enum {
    FORWARD,
    GRADIENT,
    UPDATE
};

enum {
    MOMENTUM,
    ADAM
};

enum {
    SQUASH,
    UNSQUASH,
    EXPONENTIATE
};

/* The kernels work in place, and the drawn floats are shared among passes. */
static float *draw_copy(esf_case *c, size_t rows, size_t columns) {
    float *copy = ESF_CASE_OUTPUT(c, float, rows *columns);
    return memcpy(copy, esf_case_finite(c, rows, columns), rows * columns * sizeof *copy);
}

static uint32_t *draw_choice(esf_case *c, size_t bound, size_t *count) {
    uint32_t *chosen = ESF_CASE_ZEROED(c, uint32_t, bound);
    *count = 0;
    for (size_t i = 0; i < bound; i++)
        if (esf_random_below(&c->random, 4) > 0)
            chosen[(*count)++] = (uint32_t)i;
    return chosen;
}

static void check_multiply(esf_case *c) {
    const esf_product_kernels *kernels = ESF_KERNELS(esf_product_kernels, c->context.isa);
    const size_t width = esf_round_up(c->k, ESF_PANEL);
    esf_product product = {.left = esf_case_finite(c, c->n, c->d), .panels = width / ESF_PANEL};
    const esf_panels weights = {draw_copy(c, c->d, width), ESF_PANEL, c->d * ESF_PANEL};
    const esf_panels signals = {draw_copy(c, c->n, width), width, ESF_PANEL};
    const bool forward = c->variant == FORWARD;
    product.left_step = c->d;
    product.right = forward ? weights : signals;
    product.out = forward ? signals : weights;
    product.rows = forward ? c->n : c->d;
    product.terms = c->d;
    product.chosen_terms = forward ? NULL : draw_choice(c, c->n, &product.terms);
    product.accumulate = c->variant == UPDATE;
    c->flops = 2 * (double)(product.rows * product.terms * width);
    while (esf_case_running(c))
        (forward ? kernels->multiply : kernels->multiply_transposed)(&product);
    ESF_CASE_COMPARE(c, product.out.values, product.rows * width);
}

static void check_dots(esf_case *c) {
    const size_t width = esf_round_up(c->d, ESF_PANEL);
    esf_dots dots = {.left = esf_case_finite(c, c->n, width),
                     .left_step = width,
                     .unit_count = c->k,
                     .panels = width / ESF_PANEL,
                     .out_step = c->k};
    const bool row_major = esf_random_below(&c->random, 2);
    dots.units = (esf_panels){esf_case_finite(c, c->k, width), row_major ? width : ESF_PANEL,
                              row_major ? ESF_PANEL : c->k * ESF_PANEL};
    dots.chosen_rows = draw_choice(c, c->n, &dots.rows);
    dots.out = ESF_CASE_ZEROED(c, float, c->n * c->k);
    c->flops = 2 * (double)(dots.rows * c->k * width);
    while (esf_case_running(c))
        ESF_KERNELS(esf_product_kernels, c->context.isa)->dots(&dots);
    ESF_CASE_COMPARE(c, dots.out, c->n * c->k);
}

static void check_add_row(esf_case *c) {
    const size_t width = esf_round_up(c->d, ESF_PANEL);
    const float *row = esf_case_finite(c, 1, width), *factors = esf_case_finite(c, c->k, 1);
    float *weights = draw_copy(c, c->k, width);
    c->flops = 2 * (double)(c->k * width);
    while (esf_case_running(c))
        for (size_t unit = 0; unit < c->k; unit++)
            ESF_KERNELS(esf_product_kernels, c->context.isa)
                ->add_row(weights + unit * width, factors[unit], row, width / ESF_PANEL);
    ESF_CASE_COMPARE(c, weights, c->k * width);
}

static void check_recode(esf_case *c) {
    const float *rows = esf_case_rows(c, c->n, c->d), *factors = esf_case_finite(c, 2, c->d);
    float *inputs = ESF_CASE_OUTPUT(c, float, c->n * c->d);
    c->flops = 2 * (double)(c->n * c->d);
    while (esf_case_running(c))
        for (size_t row = 0; row < c->n; row++)
            ESF_KERNELS(esf_neuron_kernels, c->context.isa)
                ->recode(rows + row * c->d, factors, factors + c->d, c->d, inputs + row * c->d);
    ESF_CASE_COMPARE(c, inputs, c->n * c->d);
}

static void check_activation(esf_case *c) {
    const esf_neuron_kernels *kernels = ESF_KERNELS(esf_neuron_kernels, c->context.isa);
    const size_t width = esf_round_up(c->k, ESF_PANEL), count = c->n * width;
    const float *drawn = esf_case_rows(c, c->n, width), *outputs = esf_case_finite(c, c->n, width);
    float *start = ESF_CASE_OUTPUT(c, float, count), *values = ESF_CASE_OUTPUT(c, float, count);
    for (size_t i = 0; i < count; i++)
        start[i] = c->variant == EXPONENTIATE ? -fabsf(drawn[i]) : drawn[i];
    c->flops = (c->variant == UNSQUASH ? 3 : c->variant == SQUASH ? 23 : 16) * (double)count;
    while (esf_case_running(c)) {
        memcpy(values, start, count * sizeof *values);
        if (c->variant == UNSQUASH)
            kernels->unsquash(values, outputs, count);
        else
            (c->variant == SQUASH ? kernels->squash : kernels->exponentiate)(values, count);
    }
    ESF_CASE_COMPARE(c, values, count);
}

static void check_descent(esf_case *c) {
    const esf_neuron_kernels *kernels = ESF_KERNELS(esf_neuron_kernels, c->context.isa);
    const size_t width = esf_round_up(c->k, ESF_PANEL);
    esf_descent step = {.count = c->d * width,
                        .rate = 0.01F,
                        .decay = 0.001F,
                        .momentum = 0.9F,
                        .square_memory = 0.999F};
    step.weights = draw_copy(c, c->d, width);
    step.momenta = draw_copy(c, c->d, width);
    step.squares = draw_copy(c, c->d, width);
    step.gradients = esf_case_rows(c, c->d, width);
    c->flops = (c->variant == ADAM ? 12 : 6) * (double)step.count;
    while (esf_case_running(c))
        (c->variant == ADAM ? kernels->adam : kernels->momentum)(&step);
    ESF_CASE_COMPARE(c, step.weights, step.count);
    ESF_CASE_COMPARE(c, step.momenta, step.count);
    ESF_CASE_COMPARE(c, step.squares, step.count);
}

#define PRODUCT .largest = {20, 150, 36}, .cases = 130
#define EACH .largest = {8, 70, 40}, .cases = 130

ESF_KERNEL_CHECKS(layers,
                  {"layers.forward", check_multiply, FORWARD, PRODUCT,
                   .timed = {{24, 64, 64}, {96, 128, 785}, {1, 128, 785}}},
                  {"layers.gradient", check_multiply, GRADIENT, PRODUCT, .timed = {{96, 128, 48}}},
                  {"layers.update", check_multiply, UPDATE, PRODUCT, .timed = {{2, 128, 785}}},
                  {"layers.dots", check_dots, .largest = {20, 40, 170}, .cases = 130,
                   .timed = {{16, 10, 785}, {96, 128, 10}}},
                  {"layers.add_row", check_add_row, EACH, .timed = {{1, 10, 785}}},
                  {"layers.recode", check_recode, EACH, .timed = {{4, 1, 784}}},
                  {"layers.squash", check_activation, SQUASH, EACH, .timed = {{24, 128, 1}}},
                  {"layers.unsquash", check_activation, UNSQUASH, EACH},
                  {"layers.exponentiate", check_activation, EXPONENTIATE, EACH,
                   .timed = {{96, 10, 1}}},
                  {"layers.momentum", check_descent, MOMENTUM, EACH},
                  {"layers.adam", check_descent, ADAM, EACH, .timed = {{1, 128, 48}}});
