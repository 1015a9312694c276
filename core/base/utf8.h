/* Names and labels end up in JSON, so jansson is the judge of UTF-8. */
#ifndef ESF_BASE_UTF8_H
#define ESF_BASE_UTF8_H

#include <jansson.h>
#include <stdbool.h>

static inline bool esf_is_utf8(const char *text, size_t length) {
    json_t *checked = json_stringn(text, length);
    const bool valid = checked;
    json_decref(checked);
    return valid;
}

#endif
