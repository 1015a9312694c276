/* Rounding a decimal number, by the method of Eisel and Lemire ("Number parsing at a gigabyte per
 * second", 2021). Its first 19 digits are multiplied by the first 64 bits of its power of ten. The
 * product is a little too small, by a known bound, and has ten bits more than a double, so it tells
 * how to round unless it lies just below a tie. That is so of about one number in 500, which is
 * left to strtod, as are those at the ends of the range. */
#include "core/base/number_parse.h"

#include "core/base/float_mode.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LEAST_POWER = -307, /* from here to the most, any 19 digits give a normal double */
    MOST_POWER = 289,
    DECISIVE_DIGITS = 768, /* no tie between two doubles has more */
    SPARE_BITS = 64 - DBL_MANT_DIG
};

__extension__ typedef unsigned __int128 uint128;

static uint64_t leading_bits[MOST_POWER - LEAST_POWER + 1];

/* Each step drops less than 2^-123 of the power, which leaves the bound below intact. */
__attribute__((constructor)) static void tabulate_powers(void) {
    uint128 up = (uint128)1 << 127, down = up;
    for (int power = 0; power <= -LEAST_POWER; power++) {
        if (power <= MOST_POWER)
            leading_bits[power - LEAST_POWER] = (uint64_t)(up >> 64);
        leading_bits[-power - LEAST_POWER] = (uint64_t)(down >> 64);
        up = up / 8 * 5;
        down = down / 5 * 4;
        up <<= !(up >> 127);
        down <<= !(down >> 127);
    }
}

/* digits * 10^power, but for the digits that did not fit. */
typedef struct {
    uint64_t digits;
    int64_t power;
    bool cut;
} decimal;

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static inline const char *take_digits(const char *at, const char *end, decimal *number) {
    const uint64_t room_for_run = 1000000000000, room_for_digit = 1000000000000000000;
    while (number->digits < room_for_run) {
        const esf_digit_run run = esf_read_digit_run(at, end);
        number->digits = number->digits * esf_run_powers[run.length] + run.value;
        at += run.length;
        if (run.length < ESF_RUN_DIGITS)
            return at;
    }
    for (; is_digit(at, end) && number->digits < room_for_digit; at++)
        number->digits = number->digits * 10 + (uint64_t)(*at - '0');
    for (; is_digit(at, end); at++) {
        number->power++;
        number->cut = true;
    }
    return at;
}

/* Fortran's D needs a sign or a decimal mark, since 1D2 is more likely a code. */
static const char *take_exponent(const char *at, const char *end, bool has_mark,
                                 int64_t *exponent) {
    if (end - at < 2)
        return at;
    const bool has_sign = at[1] == '-' || at[1] == '+';
    if (*at != 'e' && *at != 'E' && !((*at == 'd' || *at == 'D') && (has_sign || has_mark)))
        return at;
    const char *digit = at + 1 + has_sign;
    if (!is_digit(digit, end))
        return at;
    for (; is_digit(digit, end); digit++)
        if (*exponent < INT32_MAX)
            *exponent = *exponent * 10 + (*digit - '0');
    *exponent = at[1] == '-' ? -*exponent : *exponent;
    return digit;
}

static bool round_quickly(decimal number, double *size) {
    if (number.power < LEAST_POWER || number.power > MOST_POWER)
        return false;
    const int zeros = __builtin_clzll(number.digits);
    const uint128 full =
        (uint128)(number.digits << zeros) * leading_bits[number.power - LEAST_POWER];
    const int slack = !(full >> 127);
    const uint64_t product = (uint64_t)(full >> 64) << slack;
    /* The power and the product were cut by a unit each, and the digits by one before the shift. */
    const uint64_t shortfall = (2 + ((uint64_t)number.cut << zeros)) << slack;
    const uint64_t tie = 1 << (SPARE_BITS - 1), spare = product % (2 * tie);
    if (tie - spare <= shortfall)
        return false;
    const int64_t binary_power = number.power * 217706 >> 16; /* log2(10) is 217706 / 2^16 */
    const int64_t exponent = binary_power + 64 - zeros - slack + DBL_MAX_EXP - 1;
    /* The leading bit adds one to the exponent, and so does a carry. */
    const uint64_t bits =
        ((uint64_t)(exponent - 1) << (DBL_MANT_DIG - 1)) + (product >> SPARE_BITS) + (spare > tie);
    memcpy(size, &bits, sizeof bits);
    return true;
}

/* strtod is given no decimal mark, so the locale cannot matter. */
static double round_slowly(const char *at, const char *end, int64_t power) {
    char text[DECISIVE_DIGITS + sizeof "1e-9223372036854775807"];
    size_t length = 0;
    bool more = false;
    for (; at < end; at++) {
        if (!is_digit(at, end) || (length == 0 && *at == '0'))
            continue;
        if (length < DECISIVE_DIGITS) {
            text[length++] = *at;
        } else {
            more |= *at != '0';
            power++;
        }
    }
    snprintf(text + length, sizeof text - length, "%de%lld", more, (long long)power - 1);
    return strtod(text, NULL);
}

const char *esf_finish_number(const char *text, const char *mark, const char *at, const char *end,
                              char decimal_mark, uint64_t digits, double *size) {
    decimal number = {.digits = digits};
    if (mark == at) {
        mark = take_digits(at, end, &number);
        at = mark + (mark < end && *mark == decimal_mark);
    }
    const bool has_mark = mark < at;
    const char *digits_end = has_mark ? take_digits(at, end, &number) : mark;
    *size = 0;
    if (digits_end - text == has_mark)
        return NULL;
    int64_t power = 0;
    const char *stop = take_exponent(digits_end, end, has_mark, &power);
    power -= digits_end - mark - has_mark;
    number.power += power;
    if (number.digits > 0 && !round_quickly(number, size))
        *size = round_slowly(text, digits_end, power);
    return stop;
}

const char *esf_scan_number(const char *text, const char *end, char decimal_mark, double *number) {
    const bool negative = text < end && *text == '-';
    text += negative || (text < end && *text == '+');
    const char *stop = esf_finish_number(text, text, text, end, decimal_mark, 0, number);
    *number = negative ? -*number : *number;
    return stop;
}

bool esf_parse_number(const char *text, double *number) {
    const char *end = text + strlen(text);
    const esf_float_mode host_mode = esf_float_mode_enter();
    const bool whole = esf_scan_number(text, end, '.', number) == end;
    esf_float_mode_leave(host_mode);
    return whole && isfinite(*number);
}
