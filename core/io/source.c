#include "core/io/source.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/resources.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ZLIB_BUFFER_BYTES = 1 << 16,
    LARGEST_READ = 1 << 24,
    DECODED_AT_ONCE = 1 << 16,
    MOST_UTF8_PER_BYTE = 12 /* TSCII spells four characters with one byte */
};

static esf_status out_of_memory(void) {
    return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory while opening the data");
}

static esf_status cannot_read(const esf_source *source, int error) {
    return ESF_FAIL(ESF_ERROR_IO, "cannot read %s: %s", source->name, strerror(error));
}

esf_status esf_source_open(esf_source *source, const char *path) {
    const bool standard_input = strcmp(path, "-") == 0;
    *source = (esf_source){.name = strdup(standard_input ? "standard input" : path)};
    if (!source->name)
        return out_of_memory();
    source->descriptor =
        standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (source->descriptor < 0)
        return cannot_read(source, errno);
    struct stat facts;
    if (fstat(source->descriptor, &facts) == 0 && S_ISREG(facts.st_mode) &&
        lseek(source->descriptor, 0, SEEK_CUR) == 0)
        source->file_bytes = (size_t)facts.st_size;
    source->file = gzdopen(source->descriptor, "rb");
    if (!source->file) {
        close(source->descriptor);
        return out_of_memory();
    }
    gzbuffer(source->file, ZLIB_BUFFER_BYTES);
    return ESF_OK;
}

void esf_source_close(esf_source *source) {
    if (source->file)
        gzclose(source->file);
    if (source->encoding)
        iconv_close(source->decoder);
    esf_buffer_free(&source->window);
    esf_buffer_free(&source->undecoded);
    free(source->encoding);
    free(source->name);
    *source = (esf_source){0};
}

esf_status esf_source_decode(esf_source *source, const char *encoding) {
    source->decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)source->decoder == -1)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "unknown encoding '%s': `iconv --list` names them",
                        encoding);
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
    ESF_TRY(esf_buffer_reserve(buffer, bytes));
    const int got = gzread(source->file, esf_buffer_end(buffer), (unsigned)bytes);
    const int system_error = errno;
    int error = Z_OK;
    gzerror(source->file, &error);
    if (error == Z_ERRNO)
        return cannot_read(source, system_error);
    if (error == Z_MEM_ERROR)
        return out_of_memory();
    if (error != Z_OK || got < 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s is a gzip file that is %s", source->name,
                        error == Z_BUF_ERROR ? "cut short" : "damaged");
    buffer->bytes += (size_t)got;
    source->file_ended = (size_t)got < bytes;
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
    size_t unread = source->undecoded.bytes, room = unread * MOST_UTF8_PER_BYTE + 1;
    ESF_TRY(esf_buffer_reserve(&source->window, room));
    char *from = source->undecoded.data, *to = esf_buffer_end(&source->window);
    const bool stopped = iconv(source->decoder, &from, &unread, &to, &room) == (size_t)-1;
    if (stopped && (errno != EINVAL || source->file_ended))
        return ESF_FAIL(ESF_ERROR_INPUT, "%s is not valid %s at byte %zu; check --encoding",
                        source->name, source->encoding, (size_t)gztell(source->file) - unread + 1);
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

bool esf_source_starts_with(const esf_source *source, const char *start, size_t bytes) {
    return source->window.bytes >= bytes && memcmp(source->window.data, start, bytes) == 0;
}

bool esf_source_can_be_mapped(const esf_source *source) {
    return source->file_bytes > 0 && gzdirect(source->file);
}

size_t esf_source_position(const esf_source *source) {
    const z_off_t position = gzoffset(source->file);
    return position > 0 ? esf_min((size_t)position, source->file_bytes) : 0;
}

esf_status esf_source_check_memory(const esf_source *source, double bytes) {
    const double memory = esf_process_resources().bytes;
    if (bytes > memory)
        return ESF_FAIL(ESF_ERROR_LIMIT,
                        "%s needs about %.1f GB of memory, and only %.1f GB may be used here; a "
                        "plain .npy file is read in place and needs none",
                        source->name, bytes / 1e9, memory / 1e9);
    return ESF_OK;
}
