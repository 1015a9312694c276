/* The bytes of a file or of standard input, unzipped if need be. */
#ifndef ESF_IO_STREAM_H
#define ESF_IO_STREAM_H

#include "core/base/buffer.h"

#include <zlib.h>

typedef struct esf_stream {
    const char *name;
    const esf_context *context;
    bool quiet; /* the context hears of the progress only when a signal interrupts it */
    int descriptor;
    size_t file_bytes; /* 0 unless this is a regular file, read from its start */
    size_t position;   /* in the file */
    bool zipped, within_member;
    z_stream zlib; /* its input is what has been read ahead, zipped or not */
    unsigned char ahead[1 << 16];
} esf_stream;

/* "-" is standard input. The name and context must outlive the stream, which must be closed even if
 * this fails.
 */
esf_status esf_stream_open(esf_stream *stream, const char *path, const char *name,
                           const esf_context *context);
void esf_stream_close(esf_stream *stream);

static inline bool esf_stream_is_plain_file(const esf_stream *stream) {
    return stream->file_bytes > 0 && !stream->zipped;
}

/* Of a plain file alone. */
esf_status esf_stream_seek(esf_stream *stream, size_t position);

/* Adds `bytes`, below 4 GB, to the buffer; fewer only at the end of the file. */
esf_status esf_stream_read(esf_stream *stream, size_t bytes, esf_buffer *buffer);

#endif
