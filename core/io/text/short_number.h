/* Most cells have a few digits before and after the mark. A general parser loses most of its time
 * on those to mispredicted branches, so they are read here eight bytes at a time, without any. */
#ifndef ESF_IO_TEXT_SHORT_NUMBER_H
#define ESF_IO_TEXT_SHORT_NUMBER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    ESF_RUN_BYTES = sizeof(uint64_t),
    ESF_SHORT_NUMBER_REACH = 2 * ESF_RUN_BYTES + 2 /* a sign, a mark and two runs of digits */
};

typedef struct esf_digit_run {
    size_t length; /* at most 7 */
    uint64_t value;
} esf_digit_run;

static inline esf_digit_run esf_read_digit_run(const char *text) {
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t digits;
    memcpy(&digits, text, sizeof digits);
    digits ^= '0' * each_byte;
    /* The top bit of each byte above 9, and of the last byte. */
    const uint64_t others =
        ((digits | (digits + (0x80 - 10) * each_byte)) & 0x80 * each_byte) | UINT64_C(1) << 63;
    const size_t length = (size_t)__builtin_ctzll(others) / 8;
    digits = digits << 8 << (56 - 8 * length);
    /* Neighbours are joined into numbers of two, four and eight digits. */
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    return (esf_digit_run){length, (uint32_t)(digits * 10000 + (digits >> 32))};
}

/* Reads as much as is a short number, and returns its end, or NULL if there is none. The caller
 * must see that the cell ends there. Fourteen digits and their power of ten are both exact as
 * doubles, so one division rounds correctly. */
static inline const char *esf_scan_short_number(const char *text, const char *end,
                                                char decimal_mark, double *number) {
    static const double powers[ESF_RUN_BYTES] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
    static const double signs[] = {1, -1};
    if (end - text < ESF_SHORT_NUMBER_REACH)
        return NULL;
    const size_t negative = *text == '-';
    const esf_digit_run whole = esf_read_digit_run(text + negative);
    if (whole.length == 0)
        return NULL;
    text += negative + whole.length;
    double size = (double)(int64_t)whole.value;
    if (*text == decimal_mark) {
        const esf_digit_run fraction = esf_read_digit_run(text + 1);
        const double power = powers[fraction.length];
        size = (size * power + (double)(int64_t)fraction.value) / power;
        text += 1 + fraction.length;
    }
    *number = size * signs[negative];
    return text;
}

#endif
