/* Numbers as spreadsheets show them: with a typographic minus, or thousands set apart. */
#ifndef ESF_BASE_FORMATTED_NUMBER_H
#define ESF_BASE_FORMATTED_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the whole text is one number, plain or formatted. Apostrophes and spaces may
 * stand between thousands, and so may `group_mark`, unless it is 0. */
bool esf_parse_formatted(const char *text, size_t length, char decimal_mark, char group_mark,
                         double *number);

#endif
