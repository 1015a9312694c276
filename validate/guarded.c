#include "validate/guarded.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <string.h>
#include <sys/mman.h>

enum {
    GUARD_BYTES = 1 << 16, /* a multiple of any page size in use */
    MARGIN_BYTES = 256,
    MARGIN_FILL = 0x7f /* as a float, large enough to spoil any result that reads it */
};

static bool map_pages(esf_guarded *guarded, size_t bytes) {
    esf_guarded_free(guarded);
    const size_t page_bytes = esf_round_up(bytes, GUARD_BYTES);
    unsigned char *mapping =
        mmap(NULL, page_bytes + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    *guarded = (esf_guarded){.pages = mapping + GUARD_BYTES, .page_bytes = page_bytes};
    return mprotect(guarded->pages, page_bytes, PROT_READ | PROT_WRITE) == 0;
}

static size_t margin_before(const esf_guarded *guarded) {
    return esf_min(guarded->start, MARGIN_BYTES);
}

static size_t margin_after(const esf_guarded *guarded) {
    return esf_min(guarded->page_bytes - guarded->start - guarded->bytes, MARGIN_BYTES);
}

void *esf_guarded_place(esf_guarded *guarded, size_t bytes, size_t alignment, uint64_t draw) {
    const size_t needed = bytes + 2 * MARGIN_BYTES;
    if (bytes > PTRDIFF_MAX || (needed > guarded->page_bytes && !map_pages(guarded, needed))) {
        esf_guarded_free(guarded);
        esf_set_memory_error((double)bytes);
        return NULL;
    }
    const size_t starts[] = {0, guarded->page_bytes - bytes, guarded->page_bytes - bytes,
                             MARGIN_BYTES + (draw >> 8) % ESF_CACHE_LINE};
    guarded->start = starts[draw % ESF_COUNT_OF(starts)] / alignment * alignment;
    guarded->bytes = bytes;
    unsigned char *buffer = guarded->pages + guarded->start;
    memset(buffer - margin_before(guarded), MARGIN_FILL, margin_before(guarded));
    memset(buffer + bytes, MARGIN_FILL, margin_after(guarded));
    return buffer;
}

static bool is_margin(const unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (bytes[i] != MARGIN_FILL)
            return false;
    return true;
}

bool esf_guarded_intact(const esf_guarded *guarded) {
    const unsigned char *buffer = guarded->pages + guarded->start;
    return is_margin(buffer - margin_before(guarded), margin_before(guarded)) &&
           is_margin(buffer + guarded->bytes, margin_after(guarded));
}

void esf_guarded_free(esf_guarded *guarded) {
    if (guarded->pages)
        munmap(guarded->pages - GUARD_BYTES, guarded->page_bytes + 2 * GUARD_BYTES);
    *guarded = (esf_guarded){0};
}
