#include "core/base/text_cell.h"

#include <csv.h>
#include <string.h>

#define DIGITS "0123456789"

/* What follows a sign is harmless if it is nothing, or a plain number. */
static bool is_magnitude(const char *text) {
    const size_t digits = strspn(text, DIGITS ".");
    text += digits;
    if (digits > 0 && (*text == 'e' || *text == 'E')) {
        text += text[1] == '-' || text[1] == '+' ? 2 : 1;
        text += strspn(text, DIGITS);
    }
    return *text == '\0';
}

static bool looks_like_formula(const char *text) {
    text += strspn(text, " \t\r\n");
    return *text == '=' || *text == '@' ||
           ((*text == '+' || *text == '-') && !is_magnitude(text + 1));
}

char *esf_text_cell(esf_arena *arena, const char *text) {
    const bool formula = looks_like_formula(text);
    const size_t length = strlen(text) + formula;
    char *plain = ESF_NEW(arena, char, length + 1, 1);
    if (!plain)
        return NULL;
    stpcpy(stpcpy(plain, formula ? "'" : ""), text);
    if (!strpbrk(plain, ",;\"#\t\r\n") && plain[0] != ' ' && (!length || plain[length - 1] != ' '))
        return plain;
    const size_t quoted_length = csv_write(NULL, 0, plain, length);
    char *quoted = ESF_NEW(arena, char, quoted_length + 1, 1);
    if (quoted)
        csv_write(quoted, quoted_length, plain, length);
    return quoted;
}
