#include "core/data/quantity.h"

#include "core/base/formatted_number.h"
#include "core/base/numbers.h"

#include <string.h>

/* The sign that the text starts with, or "". */
static const char *leading_sign(const char *text) {
    static const char *const signs[] = {"$", "€", "£", "¥", "₹", "%", "°", "\u00a0", "\u202f"};
    for (size_t i = 0; i < ESF_COUNT_OF(signs); i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return signs[i];
    return "";
}

static bool is_number(const char *text, size_t length) {
    double number;
    return esf_parse_formatted(text, length, '.', ',', &number) ||
           esf_parse_formatted(text, length, ',', '.', &number);
}

bool esf_read_quantity(const char *word, esf_quantity *quantity) {
    word += *word == '-';
    quantity->currency = leading_sign(word);
    word += strlen(quantity->currency);
    word += strspn(word, " \t");
    quantity->unit = "";
    if (is_number(word, strlen(word)))
        return true;
    const size_t length = strspn(word, "+-0123456789.,");
    const char *unit = quantity->unit = word + length;
    const bool set_apart = (*unit == ' ' && !strpbrk(unit, "0123456789")) || *leading_sign(unit);
    return set_apart && is_number(word, length);
}
