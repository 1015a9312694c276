#include "core/base/number_parse.h"

#include <cmath>
#include <cstring>
#include <fast_float/fast_float.h>

__attribute__((flatten)) const char *esf_scan_number(const char *text, const char *end,
                                                     char decimal_mark, double *number) {
    if (end - text > 1 && text[0] == '+' && text[1] != '-')
        text++;
    const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
    const auto result = fast_float::from_chars_advanced(text, end, *number, options);
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

bool esf_parse_number(const char *text, double *number) {
    const char *end = text + std::strlen(text);
    return esf_scan_number(text, end, '.', number) == end && std::isfinite(*number);
}
