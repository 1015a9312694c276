#include "core/base/parallel.h"

#include "core/base/call.h"
#include "core/base/numbers.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>

typedef struct {
    const esf_context *context;
    const char *phase;
    size_t tasks;
    esf_task_fn *run;
    void *job;
    atomic_size_t next;
    size_t failed_task;
    esf_status status;
    char *message;
} task_loop;

static void record_failure(task_loop *loop, size_t task, esf_status status) {
    atomic_store(&loop->next, loop->tasks);
#pragma omp critical(esf_failure)
    if (task < loop->failed_task) {
        loop->failed_task = task;
        loop->status = status;
        snprintf(loop->message, ESF_MESSAGE_BYTES, "%s", esf_last_error());
    }
}

static void work(task_loop *loop, size_t worker) {
    const esf_float_mode host_mode = esf_float_mode_enter();
    const esf_context single = {.isa = loop->context->isa, .threads = 1};
    esf_task task = {.worker = worker, .context = &single};
    while ((task.index = atomic_fetch_add(&loop->next, 1)) < loop->tasks) {
        esf_status status = loop->run(loop->job, &task);
        if (status == ESF_OK && worker == 0 && loop->phase)
            status = esf_progress(loop->context, loop->phase, task.index + 1, loop->tasks);
        if (status != ESF_OK)
            record_failure(loop, task.index, status);
    }
    esf_float_mode_leave(host_mode);
}

size_t esf_worker_count(const esf_context *context, size_t tasks) {
    return esf_max(esf_min(context->threads, tasks), 1);
}

esf_status esf_parallel_for(const esf_context *context, const char *phase, size_t tasks,
                            esf_task_fn *run, void *job) {
    char message[ESF_MESSAGE_BYTES];
    task_loop loop = {context, phase, tasks, run, job, 0, SIZE_MAX, ESF_OK, message};
    const size_t workers = esf_worker_count(context, tasks);
    if (workers == 1) {
        work(&loop, 0);
    } else {
#pragma omp parallel num_threads((int)workers)
        work(&loop, (size_t)omp_get_thread_num());
    }
    return loop.status == ESF_OK ? ESF_OK : ESF_FAIL(loop.status, "%s", message);
}
