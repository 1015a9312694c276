#include "core/base/formatted_number.h"

#include "core/base/number_parse.h"

#define TYPOGRAPHIC_MINUS "\u2212"

enum {
    LONGEST_TIDIED_NUMBER = 64,
    GROUP_DIGITS = 3
};

static bool parse_whole(const char *text, size_t length, char decimal, double *number) {
    return esf_scan_number(text, text + length, decimal, number) == text + length;
}

static bool skip_prefix(const char **at, const char *end, const char *prefix) {
    const size_t length = strlen(prefix);
    if ((size_t)(end - *at) < length || memcmp(*at, prefix, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool skip_group_mark(char group_mark, const char **at, const char *end) {
    return (group_mark && skip_prefix(at, end, (char[]){group_mark, 0})) ||
           skip_prefix(at, end, " ") || skip_prefix(at, end, "\u2009") ||
           skip_prefix(at, end, "\u00a0") || skip_prefix(at, end, "\u202f") ||
           skip_prefix(at, end, "'") || skip_prefix(at, end, "\u2019");
}

static size_t copy_digits(const char **at, const char *end, char **to) {
    size_t count = 0;
    for (; *at < end && **at >= '0' && **at <= '9'; count++)
        *(*to)++ = *(*at)++;
    return count;
}

bool esf_parse_formatted(const char *text, size_t length, char decimal_mark, char group_mark,
                         double *number) {
    if (parse_whole(text, length, decimal_mark, number))
        return true;
    if (length > LONGEST_TIDIED_NUMBER)
        return false;
    char tidy[LONGEST_TIDIED_NUMBER], *to = tidy;
    const char *at = text, *end = at + length;
    if (skip_prefix(&at, end, "-") || skip_prefix(&at, end, TYPOGRAPHIC_MINUS))
        *to++ = '-';
    const bool leading_zero = at < end && *at == '0';
    const size_t leading = copy_digits(&at, end, &to);
    if (to == tidy)
        return false;
    while (leading > 0 && leading <= GROUP_DIGITS && skip_group_mark(group_mark, &at, end))
        if (leading_zero || copy_digits(&at, end, &to) != GROUP_DIGITS)
            return false;
    memcpy(to, at, (size_t)(end - at));
    return parse_whole(tidy, (size_t)((to - tidy) + (end - at)), decimal_mark, number);
}
