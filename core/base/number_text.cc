// Dragonbox finds the digits. Its own layout is always scientific (1.5E1), so the point is placed
// here.
#include "core/base/number_text.h"

#include <charconv>
#include <cmath>
#include <cstring>
#include <dragonbox/dragonbox.h>

namespace {

constexpr int MOST_WHOLE_DIGITS = 16;
constexpr int MOST_LEADING_ZEROS = 4;

char *open_gap(char *place, char *end, int width) {
    std::memmove(place + width, place, static_cast<size_t>(end - place));
    return end + width;
}

char *place_point(char *digits, char *end, int exponent) {
    const int whole = static_cast<int>(end - digits) + exponent;
    if (whole > MOST_WHOLE_DIGITS || whole < -MOST_LEADING_ZEROS) {
        end = place_point(digits, end, exponent - whole + 1);
        *end++ = 'e';
        return esf_integer_text(end, whole - 1);
    }
    if (exponent >= 0) {
        std::memset(end, '0', static_cast<size_t>(exponent));
        return end + exponent;
    }
    if (whole > 0) {
        end = open_gap(digits + whole, end, 1);
        digits[whole] = '.';
        return end;
    }
    const int prefix = 2 - whole;
    end = open_gap(digits, end, prefix);
    std::memset(digits, '0', static_cast<size_t>(prefix));
    digits[1] = '.';
    return end;
}

template <typename Real> char *real_text(char *text, Real number) {
    if (!std::isfinite(number))
        return text;
    if (number == 0)
        return esf_integer_text(text, 0);
    const auto decimal = jkj::dragonbox::to_decimal(number);
    if (decimal.is_negative)
        *text++ = '-';
    return place_point(text, esf_integer_text(text, static_cast<int64_t>(decimal.significand)),
                       decimal.exponent);
}

} // namespace

char *esf_integer_text(char *text, int64_t number) {
    return std::to_chars(text, text + ESF_NUMBER_TEXT_BYTES, number).ptr;
}

char *esf_float_text(char *text, float number) {
    return real_text(text, number);
}

char *esf_double_text(char *text, double number) {
    return real_text(text, number);
}

char *esf_length_text(char *text, double length) {
    const auto narrow = static_cast<float>(length);
    return std::isnormal(narrow) ? real_text(text, narrow) : real_text(text, length);
}
