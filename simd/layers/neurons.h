/* What layers of neurons do to each number on its own. Nothing here is fused. Counts are whole
 * panels unless a kernel says otherwise. */
#ifndef ESF_SIMD_LAYERS_NEURONS_H
#define ESF_SIMD_LAYERS_NEURONS_H

#include "simd/layers/products.h"

/* Keeps the sums of a row far outside the training data finite. */
#define ESF_LARGEST_INPUT 0x1p40F

/* tanh x is x P(x^2) / Q(x^2), Lambert's continued fraction cut after eleven terms, kept within -1
 * and 1. The error is under 1e-6. Highest power first. */
#define ESF_TANH_REACH 9.0F
#define ESF_TANH_TERMS 6
static const float esf_tanh_numerator[ESF_TANH_TERMS] = {
    7.27309195e-11F, 1.56007822e-07F, 4.9142464e-05F, 0.00467836257F, 0.142857143F, 1};
static const float esf_tanh_denominator[ESF_TANH_TERMS] = {
    4.80024068e-09F, 3.27616427e-06F, 0.000550395597F, 0.030075188F, 0.476190476F, 1};

/* e^x is 2^k e^r, with k the integer nearest to x / ln 2 and e^r from its Taylor series. The lower
 * limit keeps products of probabilities clear of the denormals. */
#define ESF_LOWEST_EXPONENT (-30.0F)
#define ESF_LOG2_E 1.44269504F
#define ESF_LN_2 0.693147181F
#define ESF_EXP_TERMS 7
static const float esf_exp_series[ESF_EXP_TERMS] = {1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6,
                                                    0.5F,       1,          1};

/* Smaller gradients, momenta and weights become zero: left to fade, they or their squares would
 * turn denormal, which costs some CPUs a hundred cycles an operation. */
#define ESF_NEGLIGIBLE 0x1p-50F
/* Adam's mean square never falls below this, which also stands in for its epsilon. */
#define ESF_LEAST_SQUARE 1e-16F

/* One step downhill on g = gradient + decay * weight. */
typedef struct esf_descent {
    float *weights, *momenta;
    float *squares; /* Adam's alone */
    const float *gradients;
    size_t count;
    float rate, decay, momentum, square_memory;
} esf_descent;

typedef struct esf_neuron_kernels {
    /* inputs[j] = row[j] * gain[j] + shift[j], with a missing cell as 0. Takes any count. */
    void (*recode)(const float *row, const float *gain, const float *shift, size_t count,
                   float *inputs);
    void (*squash)(float *values, size_t count); /* tanh */
    /* errors[j] *= 1 - outputs[j]^2: back through tanh. */
    void (*unsquash)(float *errors, const float *outputs, size_t count);
    /* For values of at most 0; NaN counts as the lowest exponent. */
    void (*exponentiate)(float *values, size_t count);
    /* m = momentum * m + g, then weight -= rate * m. */
    void (*momentum)(const esf_descent *step);
    /* As above, with s = memory * s + (1 - memory) * g^2 and weight -= rate * m / sqrt(s). */
    void (*adam)(const esf_descent *step);
} esf_neuron_kernels;

ESF_DECLARE_KERNELS(esf_neuron_kernels);

#endif
