/* A file or standard input, unzipped and decoded, seen through a window that slides over it. */
#ifndef ESF_IO_SOURCE_H
#define ESF_IO_SOURCE_H

#include "core/base/buffer.h"

#include <iconv.h>
#include <zlib.h>

typedef struct esf_source {
    char *name;
    esf_buffer window;
    bool ended;        /* nothing follows the window */
    size_t file_bytes; /* 0 unless this is a regular file, read from its start */
    int descriptor;
    gzFile file;
    char *encoding; /* NULL unless the bytes are being decoded */
    iconv_t decoder;
    esf_buffer undecoded;
    bool file_ended;
} esf_source;

/* The source must be closed even if this fails. */
esf_status esf_source_open(esf_source *source, const char *path);
void esf_source_close(esf_source *source);

/* Turns the window, and all that follows it, from this encoding into UTF-8. */
esf_status esf_source_decode(esf_source *source, const char *encoding);

/* Reads until the window holds at least `bytes`, or the source ends. */
esf_status esf_source_fill(esf_source *source, size_t bytes);
void esf_source_consume(esf_source *source, size_t bytes);

bool esf_source_starts_with(const esf_source *source, const char *start, size_t bytes);
bool esf_source_can_be_mapped(const esf_source *source);
/* How much of the file has been read, to set against file_bytes. */
size_t esf_source_position(const esf_source *source);

/* Refuses to hold more of a source than the machine has memory. */
esf_status esf_source_check_memory(const esf_source *source, double bytes);

#endif
