/* Linked into a copy of the command in place of esf_parallel_for. Left alone, one thread may take
 * all of a loop's tasks, and a result that depends on the threads would then look steady. Here each
 * worker's first task waits for the others'. The file $ESFERA_SPLIT_LOG gets the address of every
 * task function that was split, as the program's symbol table has it. */
#include "core/base/error.h"
#include "core/base/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    PATIENCE_SECONDS = 20
};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
extern const char __executable_start[];
esf_status __real_esf_parallel_for(const esf_context *context, const char *phase, size_t tasks,
                                   esf_task_fn *run, void *job);

typedef struct {
    esf_task_fn *run;
    void *job;
    size_t workers;
    atomic_size_t begun;
} split_loop;

static esf_status run_together(void *argument, const esf_task *task) {
    split_loop *loop = argument;
    if (task->index < loop->workers) {
        loop->begun++;
        for (const time_t start = time(NULL); loop->begun < loop->workers; sched_yield())
            if (time(NULL) - start > PATIENCE_SECONDS)
                return ESF_FAIL(ESF_ERROR_LIMIT, "a loop did not get all of its workers");
    }
    return loop->run(loop->job, task);
}

static void log_split(esf_task_fn *run) {
    const char *path = getenv("ESFERA_SPLIT_LOG");
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (log) {
        fprintf(log, "%016zx\n", (size_t)run - (size_t)__executable_start);
        fclose(log);
    }
}

esf_status __wrap_esf_parallel_for(const esf_context *context, const char *phase, size_t tasks,
                                   esf_task_fn *run, void *job) {
    split_loop loop = {run, job, esf_worker_count(context, tasks), 0};
    if (loop.workers > 1)
        log_split(run);
    return __real_esf_parallel_for(context, phase, tasks, run_together, &loop);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
