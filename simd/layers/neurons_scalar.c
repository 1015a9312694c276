/* The reference for activations and optimiser steps. */
#include "simd/layers/neurons.h"

#include <math.h>

/* NaN passes through. */
static float within(float x, float reach) {
    return x > reach ? reach : x < -reach ? -reach : x;
}

static float unless_negligible(float x) {
    return fabsf(x) < ESF_NEGLIGIBLE ? 0 : x;
}

static float polynomial(const float *coefficients, size_t count, float x) {
    float sum = coefficients[0];
    for (size_t i = 1; i < count; i++)
        sum = sum * x + coefficients[i];
    return sum;
}

static void recode(const float *row, const float *gain, const float *shift, size_t count,
                   float *inputs) {
    for (size_t j = 0; j < count; j++)
        inputs[j] = within((isnan(row[j]) ? 0 : row[j]) * gain[j] + shift[j], ESF_LARGEST_INPUT);
}

static void squash(float *values, size_t count) {
    for (size_t j = 0; j < count; j++) {
        const float x = within(values[j], ESF_TANH_REACH);
        values[j] = within(x * polynomial(esf_tanh_numerator, ESF_TANH_TERMS, x * x) /
                               polynomial(esf_tanh_denominator, ESF_TANH_TERMS, x * x),
                           1);
    }
}

static void unsquash(float *errors, const float *outputs, size_t count) {
    for (size_t j = 0; j < count; j++)
        errors[j] *= 1 - outputs[j] * outputs[j];
}

static void exponentiate(float *values, size_t count) {
    for (size_t j = 0; j < count; j++) {
        const float x = values[j] > ESF_LOWEST_EXPONENT ? values[j] : ESF_LOWEST_EXPONENT;
        const int32_t power = (int32_t)(x * ESF_LOG2_E - 0.5F);
        const float rest = x - (float)power * ESF_LN_2;
        values[j] = ldexpf(polynomial(esf_exp_series, ESF_EXP_TERMS, rest), power);
    }
}

/* Returns the gradient, having added it to the momentum. */
static float gain_momentum(const esf_descent *step, size_t j) {
    const float gradient = unless_negligible(step->gradients[j] + step->decay * step->weights[j]);
    step->momenta[j] = unless_negligible(step->momentum * step->momenta[j] + gradient);
    return gradient;
}

static void momentum(const esf_descent *step) {
    for (size_t j = 0; j < step->count; j++) {
        gain_momentum(step, j);
        step->weights[j] = unless_negligible(step->weights[j] - step->rate * step->momenta[j]);
    }
}

static void adam(const esf_descent *step) {
    for (size_t j = 0; j < step->count; j++) {
        const float gradient = gain_momentum(step, j);
        const float square = step->square_memory * step->squares[j] +
                             (1 - step->square_memory) * (gradient * gradient);
        step->squares[j] = square < ESF_LEAST_SQUARE ? ESF_LEAST_SQUARE : square;
        step->weights[j] = unless_negligible(step->weights[j] - step->rate * step->momenta[j] /
                                                                    sqrtf(step->squares[j]));
    }
}

const esf_neuron_kernels esf_neuron_kernels_scalar = {recode,       squash,   unsquash,
                                                      exponentiate, momentum, adam};
