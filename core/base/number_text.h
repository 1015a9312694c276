/* Numbers as the shortest text that reads back as the same number, whatever the locale. Each call
 * writes at most ESF_NUMBER_TEXT_BYTES, with no terminator, and returns the end. A number that is
 * not finite gives no text, which is how CSV marks a missing cell. */
#ifndef ESF_BASE_NUMBER_TEXT_H
#define ESF_BASE_NUMBER_TEXT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ESF_NUMBER_TEXT_BYTES = 32
};

char *esf_integer_text(char *text, int64_t number);
char *esf_float_text(char *text, float number);
char *esf_double_text(char *text, double number);

/* For a float32 that was unscaled into a double: no more digits than it had. */
char *esf_length_text(char *text, double length);

#ifdef __cplusplus
}
#endif

#endif
