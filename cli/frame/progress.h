/* Progress on standard error: a bar on a terminal, and otherwise a line now and then. */
#ifndef ESF_CLI_PROGRESS_H
#define ESF_CLI_PROGRESS_H

#include "core/esfera/base.h"

/* Cancels once a signal has asked to stop. A total of 0 is an unknown one. */
esf_progress_fn cli_show_progress;

/* Takes the bar off the terminal. */
void cli_clear_progress(void);

/* Seconds on a steady clock. */
double cli_now(void);

#endif
