/* Letter case, of ASCII alone. tolower and strcasecmp follow the host's locale, and in a Turkish
 * one "ID" is not "id". */
#ifndef ESF_BASE_LETTERS_H
#define ESF_BASE_LETTERS_H

#include <stddef.h>

static inline int esf_lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

static inline int esf_compare_caseless(const char *a, const char *b) {
    size_t at = 0;
    while (a[at] && esf_lower_case(a[at]) == esf_lower_case(b[at]))
        at++;
    return esf_lower_case(a[at]) - esf_lower_case(b[at]);
}

#endif
