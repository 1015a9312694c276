#ifndef ESF_VALIDATE_TEXT_H
#define ESF_VALIDATE_TEXT_H

#include <jansson.h>

/* Takes one line, without its newline. */
typedef void esf_print_fn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Both take the contents of validation.json. */
void esf_print_validation(const json_t *results, esf_print_fn *print);
void esf_print_failures(const json_t *results, esf_print_fn *print);

#endif
