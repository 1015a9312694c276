#include "core/data/buffer.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_CAPACITY = 64
};

esf_status esf_buffer_reserve(esf_buffer *buffer, size_t more) {
    if (buffer->data && more <= buffer->capacity - buffer->bytes)
        return ESF_OK;
    const size_t roomy = buffer->capacity + buffer->capacity / 4 + LEAST_CAPACITY;
    const size_t capacity = esf_max(buffer->bytes + more, roomy);
    void *data = more < PTRDIFF_MAX - buffer->bytes ? realloc(buffer->data, capacity) : NULL;
    if (!data)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory: %.1f MB are needed",
                        fmax((double)buffer->bytes + (double)more, (double)roomy) / 1e6);
    buffer->data = data;
    buffer->capacity = capacity;
    return ESF_OK;
}

esf_status esf_buffer_append(esf_buffer *buffer, const void *data, size_t bytes) {
    ESF_TRY(esf_buffer_reserve(buffer, bytes));
    if (bytes > 0)
        memcpy(esf_buffer_end(buffer), data, bytes);
    buffer->bytes += bytes;
    return ESF_OK;
}

void esf_buffer_trim(esf_buffer *buffer) {
    void *data = buffer->bytes > 0 ? realloc(buffer->data, buffer->bytes) : NULL;
    if (data)
        *buffer = (esf_buffer){data, buffer->bytes, buffer->bytes};
}

void esf_buffer_free(esf_buffer *buffer) {
    free(buffer->data);
    *buffer = (esf_buffer){0};
}
