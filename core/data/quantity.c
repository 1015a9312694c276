#include "core/data/quantity.h"

#include "core/base/formatted_number.h"
#include "core/base/numbers.h"

#include <string.h>

/* The sign that the text starts with, or "". */
static const char *leading_sign(const char *text) {
    static const char *const signs[] = {"$",    "€",      "£",      "¥",    "₹",    "%",
                                        "°",    "\u00a0", "\u202f", "USD ", "EUR ", "GBP ",
                                        "CHF ", "JPY ",   "US$",    "R$"};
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

/* Right after a number, letters may also make a code or a rank: 3D, 4WD, 2b, 5th. */
static bool is_unit(const char *text, bool set_apart) {
    static const char *const ranks[] = {"st", "nd", "rd", "th"};
    static const char *const capitals[] = {"KB", "MB", "GB", "TB", "KG",  "KM",  "CM", "MM",
                                           "ML", "KW", "MW", "HP", "USD", "EUR", "GBP"};
    const char *digit = strpbrk(text, "0123456789");
    if (digit && strcmp(digit, "2") != 0 && strcmp(digit, "3") != 0) /* m2, cm3 */
        return false;
    if (set_apart || strlen(text) < 2)
        return *text && (set_apart || strchr("ghklmstyJKLMNVW\"", *text));
    for (size_t i = 0; i < ESF_COUNT_OF(ranks); i++)
        if (strcmp(text, ranks[i]) == 0)
            return false;
    for (size_t i = 0; i < ESF_COUNT_OF(capitals); i++)
        if (strcmp(text, capitals[i]) == 0)
            return true;
    return !strchr("/:_(", *text) && strpbrk(text, "abcdefghijklmnopqrstuvwxyz");
}

static size_t length_of_comparison(const char *text) {
    if (strncmp(text, "≤", strlen("≤")) == 0 || strncmp(text, "≥", strlen("≥")) == 0)
        return strlen("≤");
    return *text == '<' || *text == '>' ? 1U + (text[1] == '=') : 0;
}

bool esf_read_quantity(const char *word, esf_quantity *quantity) {
    quantity->is_bound = length_of_comparison(word) > 0;
    word += length_of_comparison(word);
    word += *word == '-';
    quantity->currency = leading_sign(word);
    word += strlen(quantity->currency);
    word += strspn(word, " \t");
    quantity->unit = "";
    const size_t whole = strlen(word);
    if (is_number(word, whole))
        return true;
    if (whole > 1 && word[whole - 1] == (*word == '(' ? ')' : '-')) { /* as accounts show a loss */
        quantity->currency = "-";
        return is_number(word + (*word == '('), whole - 1 - (*word == '('));
    }
    size_t length = strspn(word, "+-0123456789.,' ");
    while (length > 0 && word[length - 1] == ' ')
        length--;
    quantity->unit = word + length + strspn(word + length, " ");
    const bool set_apart = word[length] == ' ';
    return is_number(word, length) &&
           (*leading_sign(quantity->unit) || is_unit(quantity->unit, set_apart));
}
