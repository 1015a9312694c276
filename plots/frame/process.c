#include "plots/process.h"

#include "core/base/error.h"
#include "core/base/progress.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    QUOTED_BYTES = 400,
    POLL_MICROSECONDS = 1000
};

static void close_streams(plot_process *process) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (process->streams[stream] >= 0)
            close(process->streams[stream]);
    process->id = 0;
}

/* Memory files, unlike pipes, never fill, so neither side can block or meet SIGPIPE. Like the next
 * function, it returns an errno value. */
static int open_streams(plot_process *process, const char *input) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if ((process->streams[stream] = memfd_create("esfera", MFD_CLOEXEC)) < 0)
            return errno;
    const ssize_t written = pwrite(process->streams[STDIN_FILENO], input, strlen(input), 0);
    return written < 0 ? errno : (size_t)written < strlen(input) ? EFBIG : 0;
}

static int spawn(const char *const *command, plot_process *process) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int stream = STDIN_FILENO; !error && stream <= STDERR_FILENO; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, process->streams[stream], stream);
    if (!error)
        error =
            posix_spawnp(&process->id, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

esf_status plot_process_start(const char *const *command, const char *input,
                              plot_process *process) {
    *process = (plot_process){.streams = {-1, -1, -1}};
    int error = open_streams(process, input);
    if (!error)
        error = spawn(command, process);
    if (!error)
        return ESF_OK;
    close_streams(process);
    return ESF_FAIL(error == ENOENT ? ESF_ERROR_UNSUPPORTED : ESF_ERROR_IO, "cannot start %s: %s",
                    command[0], strerror(error));
}

static char *read_back(esf_arena *arena, int stream, size_t *size) {
    struct stat facts;
    if (fstat(stream, &facts) != 0)
        return NULL;
    *size = (size_t)facts.st_size;
    char *bytes = ESF_NEW(arena, char, *size + 1, 1);
    return bytes && pread(stream, bytes, *size, 0) == facts.st_size ? bytes : NULL;
}

static const char *last_words(esf_arena *arena, int stream) {
    size_t size = 0;
    char *text = read_back(arena, stream, &size);
    while (text && size > 0 && text[size - 1] == '\n')
        text[--size] = '\0';
    if (!text || size == 0)
        return "it stopped without a message";
    return size > QUOTED_BYTES ? text + size - QUOTED_BYTES : text;
}

static esf_status wait_for(const plot_process *process, int *exit_status) {
    esf_status status = ESF_OK;
    while (process->context && process->context->progress && status == ESF_OK) {
        if (waitpid(process->id, exit_status, WNOHANG) != 0)
            return ESF_OK;
        usleep(POLL_MICROSECONDS);
        status = esf_progress(process->context, "report", 0, 1);
    }
    if (status != ESF_OK)
        kill(process->id, SIGKILL);
    while (waitpid(process->id, exit_status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

esf_status plot_process_finish(plot_process *process, esf_arena *arena, char **output,
                               size_t *size) {
    int exit_status = 0;
    esf_status status = wait_for(process, &exit_status);
    *output = read_back(arena, process->streams[STDOUT_FILENO], size);
    if (status == ESF_OK)
        status = esf_arena_status(arena);
    if (status == ESF_OK && WIFSIGNALED(exit_status))
        status = ESF_FAIL(ESF_ERROR_IO, "%s", strsignal(WTERMSIG(exit_status)));
    if (status == ESF_OK && (exit_status != 0 || !*output))
        status = ESF_FAIL(ESF_ERROR_IO, "%s", last_words(arena, process->streams[STDERR_FILENO]));
    close_streams(process);
    return status;
}

esf_status plot_process_run(const char *const *command, esf_arena *arena, char **output) {
    plot_process process;
    size_t size;
    ESF_TRY(plot_process_start(command, "", &process));
    const esf_status status = plot_process_finish(&process, arena, output, &size);
    return status == ESF_OK ? ESF_OK
                            : ESF_FAIL(status, "%s failed: %s", command[0], esf_last_error());
}
