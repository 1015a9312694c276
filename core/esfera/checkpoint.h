/* Checkpoints: what esf_som and esf_compete need to go on from the end of an epoch, and finish with
 * the bits of an unbroken run on any instruction set, thread count and team. */
#ifndef ESFERA_CHECKPOINT_H
#define ESFERA_CHECKPOINT_H

#include "base.h"

#include <stdio.h>

typedef struct esf_checkpoint {
    uint64_t identity; /* a digest of every scaled row, the options and the library's version */
    size_t epochs, cells;
    const double *errors; /* one for each finished epoch */
    const float *codes;   /* `cells` of them */
} esf_checkpoint;

/* For esf_context.checkpoints. In a team, only rank 0's counts. */
typedef struct esf_checkpoints {
    /* Where to go on from, or NULL. One with another identity fails with ESF_ERROR_INPUT. */
    const esf_checkpoint *resume;
    /* Asked between epochs. The first yes costs a pass over the rows, for the identity. */
    bool (*due)(void *user);
    /* Follows a yes. The arrays last only for the call, and a failure ends the training. */
    esf_status (*keep)(void *user, const esf_checkpoint *checkpoint);
    void *user;
} esf_checkpoints;

/* The command's esfera.checkpoint. The file appears whole or not at all. */
ESF_API esf_status esf_checkpoint_save(const esf_checkpoint *checkpoint, const char *path);
ESF_API esf_status esf_checkpoint_write(const esf_checkpoint *checkpoint, FILE *stream);

/* Gives NULL, which as `resume` starts anew, if there is no such file. A damaged one fails with
 * ESF_ERROR_INPUT. */
ESF_API esf_status esf_checkpoint_load(const char *path, esf_checkpoint **checkpoint);
/* Only for a checkpoint from esf_checkpoint_load. */
ESF_API void esf_checkpoint_free(esf_checkpoint *checkpoint);

#endif
