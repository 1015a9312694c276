/* Running another program, without a shell. It reads from memory and writes into memory. */
#ifndef ESF_PLOTS_PROCESS_H
#define ESF_PLOTS_PROCESS_H

#include "core/base/arena.h"

#include <sys/types.h>

typedef struct plot_process {
    pid_t id;       /* 0 unless it is running */
    int streams[3]; /* its standard input, output and error */
    const esf_context
        *context; /* may be set after the start: if it cancels, the program is killed */
} plot_process;

/* The command ends with NULL. Fails with ESF_ERROR_UNSUPPORTED if there is no such program. */
esf_status plot_process_start(const char *const *command, const char *input, plot_process *process);

/* Waits for a started process. Its output is followed by a zero byte. If it failed, the message is
 * the end of what it wrote to standard error. */
esf_status plot_process_finish(plot_process *process, esf_arena *arena, char **output,
                               size_t *size);

/* Both of those, for a program that reads nothing and writes text. */
esf_status plot_process_run(const char *const *command, esf_arena *arena, char **output);

#endif
