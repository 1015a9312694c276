/* Text to number, correctly rounded and in no locale. */
#ifndef ESF_BASE_NUMBER_PARSE_H
#define ESF_BASE_NUMBER_PARSE_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads the number that the text starts with, and returns its end, or NULL if there is none. The
 * number may be "nan" or infinite. */
const char *esf_scan_number(const char *text, const char *end, char decimal_mark, double *number);

/* Whether the whole text is one finite number, with a decimal point. */
bool esf_parse_number(const char *text, double *number);

#ifdef __cplusplus
}
#endif

#endif
