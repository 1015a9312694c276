#include "core/base/text_cell.h"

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

char *esf_put_text_cell(char *cell, const char *text) {
    const size_t length = strlen(text);
    const bool formula = looks_like_formula(text);
    const bool quoted = strpbrk(text, ",;\"#\t\r\n") || (text[0] == ' ' && !formula) ||
                        (length > 0 && text[length - 1] == ' ');
    if (quoted)
        *cell++ = '"';
    if (formula)
        *cell++ = '\'';
    for (; *text; *cell++ = *text++)
        if (*text == '"')
            *cell++ = '"';
    if (quoted)
        *cell++ = '"';
    return cell;
}

char *esf_text_cell(esf_arena *arena, const char *text) {
    char *cell = ESF_NEW(arena, char, esf_text_cell_bytes(strlen(text)) + 1, 1);
    if (cell)
        esf_put_text_cell(cell, text);
    return cell;
}
