/* The checkpoint that a long training keeps in the output folder, and --resume. */
#ifndef ESF_CLI_CHECKPOINT_H
#define ESF_CLI_CHECKPOINT_H

#include "cli/command.h"

/* Reads the open folder's checkpoint, if it has one, and sets job->context.checkpoints. */
esf_status cli_open_checkpoints(cli_job *job);

/* For when the results are in place. It leaves another training's checkpoint alone. */
void cli_discard_checkpoint(const cli_job *job);

void cli_close_checkpoints(const cli_job *job);

#endif
