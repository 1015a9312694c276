/* Running gnuplot. It is started without a shell and is never told a file name: it reads a program
 * from memory and draws into memory. */
#ifndef ESF_PLOTS_FRAME_GNUPLOT_H
#define ESF_PLOTS_FRAME_GNUPLOT_H

#include "plots/frame/parts.h"

#include <sys/types.h>

typedef struct plot_process {
    pid_t id; /* 0 unless it is running */
    FILE *picture, *messages;
} plot_process;

/* Fails with ESF_ERROR_UNSUPPORTED if gnuplot is not installed. */
esf_status plot_gnuplot_start(plot_report *report, plot_chart *chart, plot_image image,
                              plot_process *process);

/* Waits for a started process, and fills in the file's bytes. */
esf_status plot_gnuplot_finish(plot_report *report, plot_process *process, plot_file *file);

#endif
