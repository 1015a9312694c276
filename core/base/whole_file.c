#include "core/base/whole_file.h"

#include "core/base/error.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static esf_status system_failure(void) {
    return ESF_FAIL(ESF_ERROR_IO, "%s", strerror(errno));
}

esf_status esf_stream_status(FILE *stream) {
    return fflush(stream) == 0 && !ferror(stream) ? ESF_OK : system_failure();
}

static esf_status write_and_close(FILE *stream, esf_writer_fn *writer, const void *subject,
                                  bool durable) {
    if (!stream)
        return system_failure();
    esf_status status = writer(subject, stream);
    if (status == ESF_OK)
        status = esf_stream_status(stream);
    if (status == ESF_OK && durable && fsync(fileno(stream)) != 0)
        status = system_failure();
    return fclose(stream) != 0 && status == ESF_OK ? system_failure() : status;
}

/* Not mkstemp, whose files only their owner may read. */
static FILE *create_beside(const char *path, char temporary[PATH_MAX]) {
    static atomic_uint serial;
    const char *slash = strrchr(path, '/');
    FILE *stream = NULL;
    do {
        snprintf(temporary, PATH_MAX, "%.*s.esfera-%d-%u", slash ? (int)(slash + 1 - path) : 0,
                 path, getpid(), serial++);
        stream = fopen(temporary, "wxe");
    } while (!stream && errno == EEXIST && strlen(temporary) < PATH_MAX - 1);
    return stream;
}

static esf_status replace(const char *path, const struct stat *earlier, esf_writer_fn *writer,
                          const void *subject) {
    char temporary[PATH_MAX];
    FILE *stream = create_beside(path, temporary);
    if (!stream)
        return system_failure();
    if (earlier)
        fchmod(fileno(stream), earlier->st_mode & ACCESSPERMS);
    esf_status status = write_and_close(stream, writer, subject, earlier != NULL);
    if (status == ESF_OK && rename(temporary, path) != 0)
        status = system_failure();
    if (status != ESF_OK)
        unlink(temporary);
    return status;
}

static esf_status write_file(const char *path, esf_writer_fn *writer, const void *subject) {
    struct stat earlier;
    if (stat(path, &earlier) != 0)
        return replace(path, NULL, writer, subject);
    if (!S_ISREG(earlier.st_mode))
        return write_and_close(fopen(path, "we"), writer, subject, false);
    char behind_links[PATH_MAX];
    if (access(path, W_OK) != 0 || !realpath(path, behind_links))
        return system_failure();
    return replace(behind_links, &earlier, writer, subject);
}

esf_status esf_write_whole_file(const char *path, esf_writer_fn *writer, const void *subject) {
    const esf_status status = write_file(path, writer, subject);
    return status == ESF_ERROR_IO ? ESF_FAIL(status, "cannot write %s: %s", path, esf_last_error())
                                  : status;
}
