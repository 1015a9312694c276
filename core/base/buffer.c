#include "core/base/buffer.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/resources.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LEAST_CAPACITY = 64,
    LEAST_FOR_HUGE_PAGES = 1 << 22
};

/* Faulting in small pages takes as long as parsing the numbers that fill them. The advice covers
 * the whole allocation, since realloc would have to copy one that it split. */
static void advise_huge_pages(char *data) {
    const size_t offset = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
    madvise(data - offset, offset + malloc_usable_size(data), MADV_HUGEPAGE);
}

esf_status esf_buffer_reserve(esf_buffer *buffer, size_t more) {
    if (buffer->data && more <= buffer->capacity - buffer->bytes)
        return ESF_OK;
    const size_t roomy = buffer->capacity + buffer->capacity / 4 + LEAST_CAPACITY;
    const size_t capacity = esf_max(buffer->bytes + more, roomy);
    const double needed = (double)buffer->bytes + (double)more;
    void *data = needed < esf_process_resources().bytes ? realloc(buffer->data, capacity) : NULL;
    if (!data) {
        esf_set_memory_error(fmax(needed, (double)roomy));
        return ESF_ERROR_MEMORY;
    }
    if (capacity >= LEAST_FOR_HUGE_PAGES)
        advise_huge_pages(data);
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
