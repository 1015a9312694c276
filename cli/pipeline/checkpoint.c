#include "cli/pipeline/checkpoint.h"

#include "cli/frame/progress.h"
#include "cli/pipeline/folder.h"
#include "core/base/digest.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "esfera resume 1"

/* A checkpoint a second, unless writing them would then take more than a hundredth of the time. */
static const double LEAST_SECONDS_APART = 1, WRITES_APART = 100;
/* Waiting for a busy disk can take seconds, which less work than this is not worth. */
static const double SECONDS_WORTH_A_FLUSH = 60;

/* The errors follow it, and then the codes. */
typedef struct {
    char magic[sizeof MAGIC];
    uint64_t identity, epochs, cells, checksum;
} file_header;

typedef struct {
    esf_checkpoints hooks;
    cli_job *job;
    const char *path;
    esf_checkpoint found; /* in the folder; it has no epochs if there was none */
    bool is_ours;         /* whether the file is of this training */
    double opening_time, next_time;
} keeper;

static uint64_t checksum(const esf_checkpoint *state) {
    return esf_digest(esf_digest(state->identity, state->errors, state->epochs * sizeof(double)),
                      state->codes, state->cells * sizeof(float));
}

static esf_status write_state(const void *subject, FILE *stream) {
    const esf_checkpoint *state = subject;
    const file_header header = {MAGIC, state->identity, state->epochs, state->cells,
                                checksum(state)};
    fwrite(&header, sizeof header, 1, stream);
    fwrite(state->errors, sizeof *state->errors, state->epochs, stream);
    fwrite(state->codes, sizeof *state->codes, state->cells, stream);
    return ESF_OK;
}

static esf_status damaged(const keeper *k) {
    return ESF_FAIL(ESF_ERROR_INPUT, "%s is damaged, or is no checkpoint: remove it to start anew",
                    k->path);
}

static esf_status read_state(keeper *k, FILE *stream) {
    file_header header;
    struct stat file;
    if (fread(&header, sizeof header, 1, stream) != 1 || fstat(fileno(stream), &file) != 0 ||
        memcmp(header.magic, MAGIC, sizeof MAGIC) != 0 ||
        (double)header.epochs * sizeof(double) + (double)header.cells * sizeof(float) !=
            (double)file.st_size - sizeof header)
        return damaged(k);
    double *errors = ESF_NEW(&k->job->arena, double, header.epochs, 1);
    float *codes = ESF_NEW(&k->job->arena, float, header.cells, 1);
    ESF_TRY(esf_arena_status(&k->job->arena));
    k->found = (esf_checkpoint){header.identity, header.epochs, header.cells, errors, codes};
    const bool whole = fread(errors, sizeof *errors, header.epochs, stream) == header.epochs &&
                       fread(codes, sizeof *codes, header.cells, stream) == header.cells;
    return whole && checksum(&k->found) == header.checksum ? ESF_OK : damaged(k);
}

static esf_status read_file(keeper *k) {
    FILE *stream = fopen(k->path, "re");
    if (!stream)
        return errno == ENOENT
                   ? ESF_OK
                   : ESF_FAIL(ESF_ERROR_IO, "cannot read %s: %s", k->path, strerror(errno));
    const esf_status status = read_state(k, stream);
    fclose(stream);
    return status;
}

static bool is_due(void *user) {
    const keeper *k = user;
    return cli_now() >= k->next_time;
}

static esf_status keep(void *user, const esf_checkpoint *state) {
    keeper *k = user;
    const double start = cli_now();
    const bool durable = k->found.epochs > 0 || start - k->opening_time > SECONDS_WORTH_A_FLUSH;
    /* A run that forgot --resume must not undo the progress of the one before. */
    if (state->identity != k->found.identity || state->epochs > k->found.epochs)
        ESF_TRY(cli_folder_write_checkpoint(k->job->folder, durable, write_state, state));
    if (!k->is_ours)
        cli_say("Keeping a checkpoint in %s: if this run is cut short, repeat it with --resume",
                k->job->folder->path);
    k->is_ours = true;
    const double end = cli_now();
    k->next_time = end + fmax(LEAST_SECONDS_APART, WRITES_APART * (end - start));
    return ESF_OK;
}

esf_status cli_open_checkpoints(cli_job *job) {
    keeper *k = ESF_NEW(&job->arena, keeper, 1, 1);
    const char *path = cli_folder_path(job->folder, CLI_CHECKPOINT_FILE);
    ESF_TRY(esf_arena_status(&job->arena));
    *k = (keeper){.hooks = {NULL, is_due, keep, k},
                  .job = job,
                  .path = path,
                  .opening_time = cli_now(),
                  .next_time = cli_now() + LEAST_SECONDS_APART};
    ESF_TRY(read_file(k));
    job->context.checkpoints = &k->hooks;
    if (cli_shared.resume && k->found.epochs > 0) {
        k->hooks.resume = &k->found;
        k->is_ours = true;
        cli_say("Resuming after epoch %zu, from %s", k->found.epochs, path);
    } else if (cli_shared.resume) {
        cli_warn("%s holds no checkpoint, so the training starts anew", job->folder->path);
    } else if (k->found.epochs > 0) {
        cli_warn("starting anew, though --resume would go on after epoch %zu from %s",
                 k->found.epochs, path);
    }
    return ESF_OK;
}

void cli_discard_checkpoint(const cli_job *job) {
    const keeper *k = job->context.checkpoints ? job->context.checkpoints->user : NULL;
    if (k && k->is_ours)
        unlink(k->path);
}
