/* A file or standard input, unzipped and decoded, seen through a window that slides over it. */
#ifndef ESF_IO_SOURCE_H
#define ESF_IO_SOURCE_H

#include "core/io/stream.h"

#include <iconv.h>

typedef struct esf_source {
    char *name;
    esf_buffer window;
    bool ended;     /* nothing follows the window */
    char *encoding; /* NULL unless the bytes are being decoded */
    iconv_t decoder;
    esf_buffer undecoded;
    size_t bytes_read; /* after unzipping */
    bool file_ended;
    esf_stream stream;
} esf_source;

/* The source must start zeroed, and be closed even if this fails. */
esf_status esf_source_open(esf_source *source, const char *path, const esf_context *context);
void esf_source_close(esf_source *source);

/* Turns the window, and all that follows it, from this encoding into UTF-8. */
esf_status esf_source_decode(esf_source *source, const char *encoding);

/* Reads until the window holds at least `bytes`, or the source ends. */
esf_status esf_source_fill(esf_source *source, size_t bytes);
void esf_source_consume(esf_source *source, size_t bytes);

/* Shows any stretch of the source until the next call, and lessens *bytes if it ends before. Only a
 * plain file can be wound back, so of any other the window keeps all; nothing may have been
 * consumed. */
esf_status esf_source_slice(esf_source *source, size_t first, size_t *bytes, const char **slice);

bool esf_source_starts_with(const esf_source *source, const char *start, size_t bytes);
/* From 0 to 1; always 0 for a pipe. */
double esf_source_share_read(const esf_source *source);

/* Refuses to hold more of a source than the machine has memory. */
esf_status esf_check_memory(const char *source, double bytes);

#endif
