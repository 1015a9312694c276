/* Memory that grows. */
#ifndef ESF_BASE_BUFFER_H
#define ESF_BASE_BUFFER_H

#include "core/esfera/base.h"

typedef struct esf_buffer {
    void *data;
    size_t bytes, capacity;
} esf_buffer;

/* Makes room for `more` bytes after those in use. */
esf_status esf_buffer_reserve(esf_buffer *buffer, size_t more);
esf_status esf_buffer_append(esf_buffer *buffer, const void *data, size_t bytes);
/* Gives back the room that is not in use. */
void esf_buffer_trim(esf_buffer *buffer);
void esf_buffer_free(esf_buffer *buffer);

static inline void *esf_buffer_end(const esf_buffer *buffer) {
    return (char *)buffer->data + buffer->bytes;
}

#endif
