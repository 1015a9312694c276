/* The kernels of simd/scale, on n rows of d cells. */
#include "simd/scale/scale.h"
#include "validate/kernel.h"

#include <string.h>

static const esf_scale_kernels *kernels_of(const esf_case *c) {
    return ESF_KERNELS(esf_scale_kernels, c->context.isa);
}

/* Thirds fill all of a double's digits, so that each operation has to round. */
static double *thirds_of(esf_case *c, const float *floats, size_t count) {
    double *doubles = ESF_CASE_OUTPUT(c, double, count);
    for (size_t i = 0; i < count; i++)
        doubles[i] = (double)floats[i] / 3;
    return doubles;
}

static double *draw_cells(esf_case *c) {
    return thirds_of(c, esf_case_rows(c, c->n, c->d), c->n * c->d);
}

static double *draw_per_column(esf_case *c) {
    return thirds_of(c, esf_case_finite(c, 1, c->d), c->d);
}

/* The floats lie at any byte, as they may in a file. */
static void check_widen(esf_case *c) {
    const size_t count = c->n * c->d, size = count * sizeof(float);
    uint8_t *bytes = memcpy(ESF_CASE_OUTPUT(c, uint8_t, size), esf_case_rows(c, c->n, c->d), size);
    double *of_floats = ESF_CASE_OUTPUT(c, double, count);
    double *of_bytes = ESF_CASE_OUTPUT(c, double, count);
    while (esf_case_running(c)) {
        kernels_of(c)->widen_floats(bytes, count, of_floats);
        kernels_of(c)->widen_bytes(bytes + size - count, count, of_bytes);
    }
    ESF_CASE_COMPARE(c, of_floats, count);
    ESF_CASE_COMPARE(c, of_bytes, count);
}

static void check_extend(esf_case *c) {
    const double *cells = draw_cells(c);
    double *low = draw_per_column(c), *high = draw_per_column(c);
    double *missing = ESF_CASE_ZEROED(c, double, c->d);
    while (esf_case_running(c))
        for (size_t row = 0; row < c->n; row++)
            kernels_of(c)->extend(cells + row * c->d, c->d, low, high, missing);
    ESF_CASE_COMPARE(c, low, c->d);
    ESF_CASE_COMPARE(c, high, c->d);
    ESF_CASE_COMPARE(c, missing, c->d);
}

static void check_add_moments(esf_case *c) {
    const double *cells = draw_cells(c), *offset = draw_per_column(c), *factor = draw_per_column(c);
    double *sum = ESF_CASE_ZEROED(c, double, c->d), *squares = ESF_CASE_ZEROED(c, double, c->d);
    while (esf_case_running(c))
        for (size_t row = 0; row < c->n; row++)
            kernels_of(c)->add_moments(cells + row * c->d, c->d, offset, factor, sum, squares);
    ESF_CASE_COMPARE(c, sum, c->d);
    ESF_CASE_COMPARE(c, squares, c->d);
}

static void check_scale(esf_case *c) {
    const double *cells = draw_cells(c), *offset = draw_per_column(c), *factor = draw_per_column(c);
    float *scaled = ESF_CASE_OUTPUT(c, float, c->n * c->d);
    while (esf_case_running(c))
        for (size_t row = 0; row < c->n; row++)
            kernels_of(c)->scale(cells + row * c->d, c->d, offset, factor, scaled + row * c->d);
    ESF_CASE_COMPARE(c, scaled, c->n * c->d);
}

static void check_scale_in_floats(esf_case *c) {
    const float *cells = esf_case_rows(c, c->n, c->d), *offset = esf_case_finite(c, 1, c->d);
    const float factor = 0.25F;
    float *of_floats = ESF_CASE_OUTPUT(c, float, c->n * c->d);
    float *of_bytes = ESF_CASE_OUTPUT(c, float, c->n * c->d);
    while (esf_case_running(c)) {
        for (size_t at = 0; at < c->n * c->d; at += c->d) {
            kernels_of(c)->scale_floats(cells + at, c->d, offset, factor, of_floats + at);
            kernels_of(c)->scale_bytes((const uint8_t *)cells + at, c->d, offset, factor,
                                       of_bytes + at);
        }
    }
    ESF_CASE_COMPARE(c, of_floats, c->n * c->d);
    ESF_CASE_COMPARE(c, of_bytes, c->n * c->d);
}

static void check_mark_outside(esf_case *c) {
    const double *cells = draw_cells(c), *low = draw_per_column(c), *high = draw_per_column(c);
    uint8_t *marks = ESF_CASE_OUTPUT(c, uint8_t, c->n * c->d);
    while (esf_case_running(c))
        for (size_t at = 0; at < c->n * c->d; at += c->d)
            kernels_of(c)->mark_outside(cells + at, c->d, low, high, marks + at);
    ESF_CASE_COMPARE(c, marks, c->n * c->d);
}

static void check_transform(esf_case *c) {
    const double *cells = draw_cells(c);
    double *curve = draw_per_column(c), *curved = ESF_CASE_OUTPUT(c, double, c->n * c->d);
    for (size_t j = 0; j < c->d; j++)
        curve[j] = j % 4 == 3 ? 0 : curve[j] < 0 ? -1 : curve[j];
    while (esf_case_running(c)) {
        memcpy(curved, cells, c->n * c->d * sizeof *cells);
        for (size_t row = 0; row < c->n; row++)
            kernels_of(c)->transform(curved + row * c->d, c->d, curve);
    }
    ESF_CASE_COMPARE(c, curved, c->n * c->d);
}

/* No flops are given: the roofline is for floats, and these work on doubles. */
#define SHAPES .largest = {8, 1, 140}, .cases = 130, .timed = {{16, 1, 256}}

ESF_KERNEL_CHECKS(scale, {"scale.widen", check_widen, SHAPES},
                  {"scale.extend", check_extend, SHAPES},
                  {"scale.add_moments", check_add_moments, SHAPES},
                  {"scale.scale", check_scale, SHAPES},
                  {"scale.mark_outside", check_mark_outside, SHAPES},
                  {"scale.transform", check_transform, SHAPES},
                  {"scale.in_floats", check_scale_in_floats, SHAPES});
