/* Small arithmetic, and elementary functions that give the same bits everywhere. libm's exp, log,
 * pow, sin and their kin vary with the CPU, so nothing that reaches a result may call them; sqrt,
 * floor, round, ldexp and the like are exact and fine. */
#ifndef ESF_BASE_NUMBERS_H
#define ESF_BASE_NUMBERS_H

#include <stddef.h>

#define ESF_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    ESF_CACHE_LINE = 64, /* bytes */
    ESF_COUNT_TEXT_BYTES = sizeof "18446744073709551615"
};

static inline size_t esf_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t esf_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* `most` prevails if it is below `least`. */
static inline size_t esf_clamp(size_t value, size_t least, size_t most) {
    return esf_min(esf_max(value, least), most);
}

static inline size_t esf_divide_up(size_t count, size_t step) {
    return count / step + (count % step != 0);
}

static inline size_t esf_round_up(size_t count, size_t step) {
    return esf_divide_up(count, step) * step;
}

double esf_exp(double x);
double esf_log(double x);
double esf_pow(double base, double exponent);
double esf_sin(double x);
double esf_cos(double x);

#endif
