#include "core/base/error.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[ESF_MESSAGE_BYTES];

const char *esf_last_error(void) {
    return last_error;
}

void esf_set_error(const char *format, ...) {
    char message[ESF_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, strlen(message) + 1);
}

void esf_set_memory_error(double bytes) {
    esf_set_error("out of memory: another %.0f MB are needed", ceil(bytes / 1e6));
}
