#include "core/io/source.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/resources.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_READ = 1 << 24,
    DECODED_AT_ONCE = 1 << 16,
    MOST_UTF8_PER_BYTE = 12 /* TSCII spells four characters with one byte */
};

static esf_status out_of_memory(void) {
    return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory while opening the data");
}

esf_status esf_source_open(esf_source *source, const char *path, const esf_context *context) {
    source->name = strdup(strcmp(path, "-") == 0 ? "standard input" : path);
    return source->name ? esf_stream_open(&source->stream, path, source->name, context)
                        : out_of_memory();
}

void esf_source_close(esf_source *source) {
    esf_stream_close(&source->stream);
    if (source->encoding)
        iconv_close(source->decoder);
    esf_buffer_free(&source->window);
    esf_buffer_free(&source->undecoded);
    free(source->encoding);
    free(source->name);
}

esf_status esf_source_decode(esf_source *source, const char *encoding) {
    source->decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)source->decoder == -1)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "unknown encoding '%s': the command iconv --list names them", encoding);
    source->encoding = strdup(encoding);
    if (!source->encoding) {
        iconv_close(source->decoder);
        return out_of_memory();
    }
    source->undecoded = source->window;
    source->window = (esf_buffer){0};
    source->ended = false;
    return ESF_OK;
}

static esf_status read_more(esf_source *source, esf_buffer *buffer, size_t bytes) {
    const size_t before = buffer->bytes;
    ESF_TRY(esf_stream_read(&source->stream, bytes, buffer));
    source->bytes_read += buffer->bytes - before;
    source->file_ended = buffer->bytes - before < bytes;
    return ESF_OK;
}

static void drop_front(esf_buffer *buffer, size_t bytes) {
    buffer->bytes -= bytes;
    if (bytes > 0)
        memmove(buffer->data, (char *)buffer->data + bytes, buffer->bytes);
}

static esf_status decode_more(esf_source *source) {
    if (!source->file_ended)
        ESF_TRY(read_more(source, &source->undecoded, DECODED_AT_ONCE));
    size_t unread = source->undecoded.bytes, room = (unread + 1) * MOST_UTF8_PER_BYTE;
    ESF_TRY(esf_buffer_reserve(&source->window, room));
    char *from = source->undecoded.data, *to = esf_buffer_end(&source->window);
    const bool stopped = iconv(source->decoder, &from, &unread, &to, &room) == (size_t)-1;
    if (stopped && (errno != EINVAL || source->file_ended))
        return ESF_FAIL(ESF_ERROR_INPUT, "%s is not valid %s at byte %zu; check `encoding`",
                        source->name, source->encoding, source->bytes_read - unread + 1);
    if (source->file_ended) /* a letter may be waiting for its accent */
        iconv(source->decoder, NULL, NULL, &to, &room);
    source->window.bytes = (size_t)(to - (char *)source->window.data);
    drop_front(&source->undecoded, source->undecoded.bytes - unread);
    return ESF_OK;
}

esf_status esf_source_fill(esf_source *source, size_t bytes) {
    while (!source->ended && source->window.bytes < bytes) {
        const size_t wanted = esf_min(bytes - source->window.bytes, LARGEST_READ);
        ESF_TRY(source->encoding ? decode_more(source)
                                 : read_more(source, &source->window, wanted));
        source->ended = source->file_ended;
    }
    return ESF_OK;
}

void esf_source_consume(esf_source *source, size_t bytes) {
    drop_front(&source->window, bytes);
}

esf_status esf_source_slice(esf_source *source, size_t first, size_t *bytes, const char **slice) {
    if (esf_stream_is_plain_file(&source->stream)) {
        ESF_TRY(esf_stream_seek(&source->stream, first));
        source->window.bytes = first = 0;
        source->ended = false;
    }
    ESF_TRY(esf_check_memory(source->name, (double)(first + *bytes)));
    /* Asking for more takes zlib on to the checksum. */
    ESF_TRY(esf_source_fill(source, first + *bytes + (source->stream.zipped ? LARGEST_READ : 0)));
    first = esf_min(first, source->window.bytes);
    *bytes = esf_min(*bytes, source->window.bytes - first);
    *slice = (const char *)source->window.data + first;
    return ESF_OK;
}

bool esf_source_starts_with(const esf_source *source, const char *start, size_t bytes) {
    return source->window.bytes >= bytes && memcmp(source->window.data, start, bytes) == 0;
}

double esf_source_share_read(const esf_source *source) {
    const size_t total = source->stream.file_bytes;
    return total ? (double)esf_min(source->stream.position, total) / (double)total : 0;
}

esf_status esf_check_memory(const char *source, double bytes) {
    const double memory = esf_process_resources().bytes;
    if (bytes > memory)
        return ESF_FAIL(ESF_ERROR_LIMIT,
                        "%s needs about %.1f GB of memory, and only %.1f GB may be used here; a "
                        "plain .npy file is read in place and needs none",
                        source, bytes / 1e9, memory / 1e9);
    return ESF_OK;
}
