#include "cli/pipeline/checkpoint.h"

#include "cli/frame/progress.h"
#include "cli/pipeline/folder.h"

#include <math.h>
#include <unistd.h>

/* A checkpoint a second, unless writing them would then take more than a hundredth of the time. */
static const double LEAST_SECONDS_APART = 1, WRITES_APART = 100;
/* Waiting for a busy disk can take seconds, which less work than this is not worth. */
static const double SECONDS_WORTH_A_FLUSH = 60;

typedef struct {
    esf_checkpoints hooks;
    cli_job *job;
    const char *path;
    esf_checkpoint *found; /* in the folder, or NULL */
    bool is_ours;          /* whether the file is of this training */
    double opening_time, next_time;
} keeper;

static esf_status write_state(const void *state, FILE *stream) {
    return esf_checkpoint_write(state, stream);
}

static bool is_due(void *user) {
    const keeper *k = user;
    return cli_now() >= k->next_time;
}

static esf_status keep(void *user, const esf_checkpoint *state) {
    keeper *k = user;
    const double start = cli_now();
    const bool durable = k->found || start - k->opening_time > SECONDS_WORTH_A_FLUSH;
    /* A run that forgot --resume must not undo the progress of the one before. */
    if (!k->found || state->identity != k->found->identity || state->epochs > k->found->epochs)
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
    ESF_TRY(esf_checkpoint_load(path, &k->found));
    job->context.checkpoints = &k->hooks;
    if (cli_shared.resume && k->found) {
        k->hooks.resume = k->found;
        k->is_ours = true;
        cli_say("Resuming after epoch %zu, from %s", k->found->epochs, path);
    } else if (cli_shared.resume) {
        cli_warn("%s holds no checkpoint, so the training starts anew", job->folder->path);
    } else if (k->found) {
        cli_warn("starting anew, though --resume would go on after epoch %zu from %s",
                 k->found->epochs, path);
    }
    return ESF_OK;
}

void cli_discard_checkpoint(const cli_job *job) {
    const keeper *k = job->context.checkpoints ? job->context.checkpoints->user : NULL;
    if (k && k->is_ours)
        unlink(k->path);
}

void cli_close_checkpoints(const cli_job *job) {
    if (job->context.checkpoints)
        esf_checkpoint_free(((keeper *)job->context.checkpoints->user)->found);
}
