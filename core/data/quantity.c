#include "core/data/quantity.h"

#include "core/base/numbers.h"
#include "core/io/text/spelling.h"

/* The sign that the text starts with, or "". */
static const char *leading_sign(const char *text) {
    static const char *const signs[] = {"$", "€", "£", "¥", "₹", "%", "°", "\u00a0", "\u202f"};
    for (size_t i = 0; i < ESF_COUNT_OF(signs); i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return signs[i];
    return "";
}

static bool is_number_with(char decimal, esf_field field) {
    const esf_spelling spelling = esf_spelling_with(decimal, NULL);
    double number;
    return esf_read_cell(&spelling, field, &number) == ESF_NUMBER;
}

bool esf_read_quantity(const char *word, esf_quantity *quantity) {
    word += *word == '-';
    quantity->currency = leading_sign(word);
    word = esf_skip_blanks(word + strlen(quantity->currency));
    const esf_field whole = {word, strlen(word)};
    quantity->unit = "";
    if (is_number_with('.', whole) || is_number_with(',', whole))
        return true;
    const esf_field number = {word, strspn(word, "+-0123456789.,")};
    const char *unit = quantity->unit = word + number.length;
    const bool set_apart = (*unit == ' ' && !strpbrk(unit, "0123456789")) || *leading_sign(unit);
    return set_apart && (is_number_with('.', number) || is_number_with(',', number));
}
