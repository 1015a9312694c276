#include "core/base/numbers.h"

#include <sleef.h>

/* SLEEF's "cinz" family is the one that promises the same bits on every CPU. */

double esf_exp(double x) {
    return Sleef_cinz_expd1_u10purec(x);
}

double esf_log(double x) {
    return Sleef_cinz_logd1_u35purec(x);
}

double esf_pow(double base, double exponent) {
    return Sleef_cinz_powd1_u10purec(base, exponent);
}

double esf_sin(double x) {
    return Sleef_cinz_sind1_u35purec(x);
}

double esf_cos(double x) {
    return Sleef_cinz_cosd1_u35purec(x);
}
