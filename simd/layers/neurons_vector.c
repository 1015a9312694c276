/* Activations and optimiser steps on vectors. */
#include "simd/layers/neurons.h"
#include "simd/vec/vec.h"

enum {
    EXPONENT_SHIFT = 23
};

VEC_INLINE vf32 within(vf32 x, float reach) {
    return vf32_max(vf32_splat(-reach), vf32_min(vf32_splat(reach), x));
}

VEC_INLINE vf32 unless_negligible(vf32 x) {
    return vf32_select(vf32_less(vf32_abs(x), vf32_splat(ESF_NEGLIGIBLE)), vf32_splat(0), x);
}

VEC_INLINE vf32 polynomial(const float *coefficients, size_t count, vf32 x) {
    vf32 sum = vf32_splat(coefficients[0]);
    VEC_UNROLL
    for (size_t i = 1; i < count; i++)
        sum = sum * x + coefficients[i];
    return sum;
}

VEC_INLINE vf32 recoded(vf32 cells, vf32 gain, vf32 shift) {
    return within(vf32_keep(vf32_is_number(cells), cells) * gain + shift, ESF_LARGEST_INPUT);
}

static void recode(const float *row, const float *gain, const float *shift, size_t count,
                   float *inputs) {
    const size_t rest = count % VEC_LANES, whole = count - rest;
    for (size_t j = 0; j < whole; j += VEC_LANES)
        vf32_store(inputs + j,
                   recoded(vf32_load(row + j), vf32_load(gain + j), vf32_load(shift + j)));
    if (rest)
        vf32_store_partial(inputs + whole,
                           recoded(vf32_load_partial(row + whole, rest),
                                   vf32_load_partial(gain + whole, rest),
                                   vf32_load_partial(shift + whole, rest)),
                           rest);
}

static void squash(float *values, size_t count) {
    for (size_t j = 0; j < count; j += VEC_LANES) {
        const vf32 x = within(vf32_load(values + j), ESF_TANH_REACH);
        vf32_store(values + j, within(x * polynomial(esf_tanh_numerator, ESF_TANH_TERMS, x * x) /
                                          polynomial(esf_tanh_denominator, ESF_TANH_TERMS, x * x),
                                      1));
    }
}

static void unsquash(float *errors, const float *outputs, size_t count) {
    for (size_t j = 0; j < count; j += VEC_LANES) {
        const vf32 output = vf32_load(outputs + j);
        vf32_store(errors + j, vf32_load(errors + j) * (1 - output * output));
    }
}

static void exponentiate(float *values, size_t count) {
    for (size_t j = 0; j < count; j += VEC_LANES) {
        const vf32 x = vf32_max(vf32_load(values + j), vf32_splat(ESF_LOWEST_EXPONENT));
        const vi32 power = vi32_from_f32(x * ESF_LOG2_E - 0.5F);
        const vf32 rest = x - vf32_from_i32(power) * ESF_LN_2;
        const vu32 series = (vu32)polynomial(esf_exp_series, ESF_EXP_TERMS, rest);
        vf32_store(values + j, (vf32)(series + ((vu32)power << EXPONENT_SHIFT)));
    }
}

/* The step comes by value, so that stores cannot seem to change it. */
VEC_INLINE void descend(esf_descent step, bool adaptive) {
    for (size_t j = 0; j < step.count; j += VEC_LANES) {
        const vf32 weight = vf32_load(step.weights + j);
        const vf32 gradient =
            unless_negligible(vf32_load(step.gradients + j) + step.decay * weight);
        const vf32 speed =
            unless_negligible(step.momentum * vf32_load(step.momenta + j) + gradient);
        vf32_store(step.momenta + j, speed);
        vf32 change = step.rate * speed;
        if (adaptive) {
            const vf32 square = vf32_max(vf32_splat(ESF_LEAST_SQUARE),
                                         step.square_memory * vf32_load(step.squares + j) +
                                             (1 - step.square_memory) * (gradient * gradient));
            vf32_store(step.squares + j, square);
            change /= vf32_sqrt(square);
        }
        vf32_store(step.weights + j, unless_negligible(weight - change));
    }
}

static void momentum(const esf_descent *step) {
    descend(*step, false);
}

static void adam(const esf_descent *step) {
    descend(*step, true);
}

const esf_neuron_kernels VEC_NAME(esf_neuron_kernels) = {recode,       squash,   unsquash,
                                                         exponentiate, momentum, adam};
