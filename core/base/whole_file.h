/* Writing files, with errors that name the cause. */
#ifndef ESF_BASE_WHOLE_FILE_H
#define ESF_BASE_WHOLE_FILE_H

#include "core/esfera/base.h"

#include <stdio.h>

typedef esf_status esf_writer_fn(const void *subject, FILE *stream);

/* The file appears whole or not at all, and an earlier one survives any failure. The writer need
 * not check its writes. A device or a pipe is written in place. */
esf_status esf_write_whole_file(const char *path, esf_writer_fn *writer, const void *subject);

/* Flushes, and fails if any write to the stream has. */
esf_status esf_stream_status(FILE *stream);

#endif
