/* Text to number, correctly rounded and in no locale.
 *
 * Most cells of a table have a few digits, and a parser that takes them one by one loses most of
 * its time to mispredicted branches: with fast_float, tables of short decimals and of pixels took
 * 1.6 and 1.8 times as long to read. So digits are taken eight bytes at a time, without a branch,
 * in the caller's own loop. number_parse.c rounds the longer numbers. */
#ifndef ESF_BASE_NUMBER_PARSE_H
#define ESF_BASE_NUMBER_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    ESF_RUN_DIGITS = 7
};

static const uint64_t esf_run_powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};

typedef struct esf_digit_run {
    size_t length; /* at most ESF_RUN_DIGITS */
    uint64_t value;
} esf_digit_run;

static inline esf_digit_run esf_read_digit_run(const char *text, const char *end) {
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t digits = 0;
    if (__builtin_expect(end - text >= (ptrdiff_t)sizeof digits, true))
        memcpy(&digits, text, sizeof digits);
    else
        while (end > text)
            digits = digits << 8 | (unsigned char)*--end;
    digits ^= '0' * each_byte;
    /* The top bit of each byte above 9, and of the last byte. */
    const uint64_t others =
        ((digits | (digits + (0x80 - 10) * each_byte)) & 0x80 * each_byte) | UINT64_C(1) << 63;
    const size_t length = (size_t)__builtin_ctzll(others) / 8 & ESF_RUN_DIGITS;
    digits = digits << 8 << (56 - 8 * length);
    /* Neighbours are joined into numbers of two, four and eight digits. */
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    return (esf_digit_run){length, (uint32_t)(digits * 10000 + (digits >> 32))};
}

static inline bool esf_may_continue_number(char c) {
    return c >= '0' && (c <= '9' || c == 'e' || c == 'E' || c == 'd' || c == 'D');
}

/* Reads on from `at`, in a number whose digits start at `text` and so far make `digits`. They have
 * included the decimal mark if `mark` lies before `at`. */
const char *esf_finish_number(const char *text, const char *mark, const char *at, const char *end,
                              char decimal_mark, uint64_t digits, double *size);

/* esf_scan_number, for text whose last byte is a newline. */
static inline const char *esf_scan_number_in_line(const char *text, const char *end,
                                                  char decimal_mark, double *number) {
    static const double signs[] = {1, -1};
    const size_t negative = *text == '-';
    if (__builtin_expect_with_probability(*text == '+', true, 0))
        text++;
    text += negative;
    const esf_digit_run whole = esf_read_digit_run(text, end);
    const char *stop = text + whole.length;
    esf_digit_run fraction = {0};
    if (*stop == decimal_mark) {
        fraction = esf_read_digit_run(stop + 1, end);
        stop += 1 + fraction.length;
    }
    const uint64_t digits = whole.value * esf_run_powers[fraction.length] + fraction.value;
    if (whole.length == 0 || esf_may_continue_number(*stop)) {
        stop =
            esf_finish_number(text, text + whole.length, stop, end, decimal_mark, digits, number);
        *number *= signs[negative];
    } else {
        /* Fourteen digits and their power of ten are exact, so one division rounds correctly. */
        *number = (double)(int64_t)digits * signs[negative];
        if (fraction.length > 0)
            *number /= (double)(int64_t)esf_run_powers[fraction.length];
    }
    return stop;
}

/* Reads the decimal number that the text starts with, and returns its end, or NULL if there is
 * none. One that is too large is infinite. The floating-point mode must be the standard one. */
const char *esf_scan_number(const char *text, const char *end, char decimal_mark, double *number);

/* Whether the whole text is one finite number, with a decimal point. */
bool esf_parse_number(const char *text, double *number);

#endif
