#include "plots/frame/gnuplot.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    QUOTED_BYTES = 400 /* of gnuplot's messages, whose end names the fault */
};

/* Unlike a pipe, it never fills, so neither side can block or meet SIGPIPE. */
static FILE *open_memory_file(void) {
    const int descriptor = memfd_create("gnuplot", MFD_CLOEXEC);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (descriptor >= 0 && !stream)
        close(descriptor);
    return stream;
}

static void close_process(plot_process *process) {
    if (process->picture)
        fclose(process->picture);
    if (process->messages)
        fclose(process->messages);
    *process = (plot_process){0};
}

/* Returns an errno value. */
static int spawn(FILE *program, plot_process *process) {
    FILE *const streams[] = {program, process->picture, process->messages};
    char *const arguments[] = {"gnuplot", "--default-settings", NULL};
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int target = STDIN_FILENO; !error && target <= STDERR_FILENO; target++)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(streams[target]), target);
    if (!error)
        error = posix_spawnp(&process->id, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

esf_status plot_gnuplot_start(plot_report *report, plot_chart *chart, plot_image image,
                              plot_process *process) {
    FILE *program = open_memory_file();
    *process = (plot_process){.picture = open_memory_file(), .messages = open_memory_file()};
    bool ready = program && process->picture && process->messages;
    if (ready) {
        plot_write_program(report, chart, image, program);
        ready = fseek(program, 0, SEEK_SET) == 0 && !ferror(program);
    }
    const int error = ready ? spawn(program, process) : errno;
    if (program)
        fclose(program);
    if (ready && !error)
        return ESF_OK;
    close_process(process);
    if (error == ENOENT)
        return ESF_FAIL(ESF_ERROR_UNSUPPORTED,
                        "the report has no charts, because gnuplot was not found; on Debian or "
                        "Ubuntu, install it with: sudo apt-get install gnuplot-nox");
    return ESF_FAIL(ESF_ERROR_IO, "gnuplot could not be started: %s", strerror(error));
}

/* All that was written to a memory file, followed by a zero byte. */
static char *read_back(plot_report *report, FILE *stream, size_t *size) {
    struct stat facts;
    if (fstat(fileno(stream), &facts) != 0)
        return NULL;
    *size = (size_t)facts.st_size;
    char *bytes = PLOT_NEW(report, char, *size + 1, 1);
    return bytes && pread(fileno(stream), bytes, *size, 0) == facts.st_size ? bytes : NULL;
}

static const char *last_message(plot_report *report, FILE *messages) {
    size_t size = 0;
    char *text = read_back(report, messages, &size);
    while (text && size > 0 && text[size - 1] == '\n')
        text[--size] = '\0';
    if (!text || size == 0)
        return "it gave no reason";
    return size > QUOTED_BYTES ? text + size - QUOTED_BYTES : text;
}

esf_status plot_gnuplot_finish(plot_report *report, plot_process *process, plot_file *file) {
    int exit_status = 0;
    while (waitpid(process->id, &exit_status, 0) < 0 && errno == EINTR)
        continue;
    file->bytes = read_back(report, process->picture, &file->size);
    esf_status status = ESF_OK;
    if (exit_status != 0 || !file->bytes || file->size == 0)
        status = ESF_FAIL(ESF_ERROR_IO, "gnuplot could not draw %s: %s", file->name,
                          last_message(report, process->messages));
    close_process(process);
    return status;
}
