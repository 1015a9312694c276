/* How far an estimate can be from the truth. docs/search.md derives each line.
 *
 * Lengths and distances are between centred vectors. Under the dot product, rows are stretched and
 * codes given one more column so that all have one length, and the nearest code has the largest
 * product. */
#ifndef ESF_SEARCH_BOUNDS_H
#define ESF_SEARCH_BOUNDS_H

#include <math.h>
#include <stddef.h>

/* Between these lengths no square overflows, and all that underflow loses is far below the errors
 * that are allowed for. */
#define ESF_SHORTEST_LENGTH 0x1p-45F
#define ESF_LONGEST_LENGTH 0x1p45F

typedef struct esf_bounds {
    float rounding;       /* relative error of a sum over the columns, on any path */
    float error_per_step; /* length of a vector's quantisation error, in steps */
    float code_length;    /* no code is longer */
    float code_error;     /* no quantised code is further from its original */
    float slack;          /* squared distance that the dot product's rounding can hide */
} esf_bounds;

static inline float esf_sum_rounding(size_t columns) {
    return ((float)columns / 4 + 16) * 0x1p-24F;
}

/* Half a step in each column, and a little for the rounding of centring and scaling. */
static inline float esf_error_per_step(size_t columns) {
    return 0.52F * sqrtf((float)columns);
}

/* Bounds the distance from a row to its quantised copy, and from `length` to either's length. */
static inline float esf_row_error(const esf_bounds *bounds, float length, float step) {
    return bounds->error_per_step * step + bounds->rounding * length;
}

/* Bounds the float32 rounding of one estimate, three times over. */
static inline float esf_estimate_slop(const esf_bounds *bounds, float length) {
    return 0x1p-21F * (length + bounds->code_length) * (length + bounds->code_length);
}

/* By how much a code's squared distance can exceed `squared` and yet win by the definition. */
static inline float esf_rounding_allowance(const esf_bounds *bounds, float squared) {
    return 3 * bounds->rounding * squared + bounds->slack;
}

/* What is known of every code that ranks no worse than one whose estimate is `least`. */
typedef struct esf_contenders {
    float limit;    /* its estimate is lower */
    float furthest; /* it is no further from the row */
    float reach;    /* its quantised copy is no further from the row's */
} esf_contenders;

static inline esf_contenders esf_contenders_of(const esf_bounds *bounds, float length, float step,
                                               float least) {
    const float row_error = esf_row_error(bounds, length, step);
    const float error = row_error + bounds->code_error;
    const float slop = esf_estimate_slop(bounds, length);
    const float squared = (length + row_error) * (length + row_error) + 2 * (least + slop);
    const float leader = sqrtf(fabsf(squared)) + error;
    const float allowance = esf_rounding_allowance(bounds, leader * leader);
    const float furthest = sqrtf(leader * leader + allowance);
    return (esf_contenders){least + (2 * error * furthest + allowance / 2 + slop), furthest,
                            furthest + error};
}

/* The estimate of every code within `reach` of the row is lower. */
static inline float esf_limit_of_reach(const esf_bounds *bounds, float length, float step,
                                       float reach) {
    const float row_error = esf_row_error(bounds, length, step);
    const float far = (reach + row_error + bounds->code_error) * (1 + 0x1p-20F);
    const float shortest = length > row_error ? length - row_error : 0;
    return (far * far - shortest * shortest) / 2 + esf_estimate_slop(bounds, length);
}

#endif
