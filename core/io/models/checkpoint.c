/* The checkpoint file. docs/formats.md gives the layout. */
#include "core/esfera/checkpoint.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/whole_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAGIC "esfera resume 1"

/* The errors follow it, and then the codes. */
typedef struct {
    char magic[sizeof MAGIC];
    uint64_t identity, epochs, cells, checksum;
} file_header;

static uint64_t checksum(const esf_checkpoint *state) {
    return esf_digest(esf_digest(state->identity, state->errors, state->epochs * sizeof(double)),
                      state->codes, state->cells * sizeof(float));
}

esf_status esf_checkpoint_write(const esf_checkpoint *checkpoint, FILE *stream) {
    ESF_REQUIRE(checkpoint, checkpoint->errors, checkpoint->codes, stream);
    const file_header header = {MAGIC, checkpoint->identity, checkpoint->epochs, checkpoint->cells,
                                checksum(checkpoint)};
    fwrite(&header, sizeof header, 1, stream);
    fwrite(checkpoint->errors, sizeof *checkpoint->errors, checkpoint->epochs, stream);
    fwrite(checkpoint->codes, sizeof *checkpoint->codes, checkpoint->cells, stream);
    return esf_stream_status(stream);
}

static esf_status checkpoint_writer(const void *checkpoint, FILE *stream) {
    return esf_checkpoint_write(checkpoint, stream);
}

esf_status esf_checkpoint_save(const esf_checkpoint *checkpoint, const char *path) {
    ESF_REQUIRE(checkpoint, path);
    return esf_write_whole_file(path, checkpoint_writer, checkpoint);
}

static esf_status damaged(const char *path) {
    return ESF_FAIL(ESF_ERROR_INPUT, "%s is damaged, or is no checkpoint: remove it to start anew",
                    path);
}

/* The arrays follow the struct, in one allocation. */
static esf_status read_state(const char *path, FILE *stream, esf_checkpoint **checkpoint) {
    file_header header;
    struct stat file;
    if (fread(&header, sizeof header, 1, stream) != 1 || fstat(fileno(stream), &file) != 0 ||
        memcmp(header.magic, MAGIC, sizeof MAGIC) != 0 ||
        (double)header.epochs * sizeof(double) + (double)header.cells * sizeof(float) !=
            (double)file.st_size - sizeof header)
        return damaged(path);
    const size_t bytes = (size_t)file.st_size - sizeof header;
    esf_checkpoint *state = malloc(sizeof *state + bytes);
    if (!state) {
        esf_set_memory_error((double)bytes);
        return ESF_ERROR_MEMORY;
    }
    double *errors = (double *)(state + 1);
    *state = (esf_checkpoint){header.identity, header.epochs, header.cells, errors,
                              (float *)(errors + header.epochs)};
    if (fread(errors, 1, bytes, stream) != bytes || checksum(state) != header.checksum) {
        free(state);
        return damaged(path);
    }
    *checkpoint = state;
    return ESF_OK;
}

esf_status esf_checkpoint_load(const char *path, esf_checkpoint **checkpoint) {
    ESF_REQUIRE(path, checkpoint);
    *checkpoint = NULL;
    FILE *stream = fopen(path, "re");
    if (!stream)
        return errno == ENOENT
                   ? ESF_OK
                   : ESF_FAIL(ESF_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    const esf_status status = read_state(path, stream, checkpoint);
    fclose(stream);
    return status;
}

void esf_checkpoint_free(esf_checkpoint *checkpoint) {
    free(checkpoint);
}
