#include "core/base/parallel.h"

#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/workers.h"

#include <stdio.h>

typedef struct {
    esf_relay relay;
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
    if (status == ESF_ERROR_CANCELLED)
        loop->relay.cancelled = true;
#pragma omp critical(esf_failure)
    if (task < loop->failed_task) {
        loop->failed_task = task;
        loop->status = status;
        snprintf(loop->message, ESF_MESSAGE_BYTES, "%s", esf_last_error());
    }
}

static esf_status report(task_loop *loop, size_t done) {
    return loop->phase ? esf_progress(loop->relay.context, loop->phase, done, loop->tasks)
                       : esf_relay_poll(&loop->relay);
}

static void work(void *argument, size_t worker) {
    task_loop *loop = argument;
    const esf_float_mode host_mode = esf_float_mode_enter();
    const esf_context single = esf_relay_context(&loop->relay, worker == 0);
    esf_task task = {.worker = worker, .context = &single};
    while ((task.index = atomic_fetch_add(&loop->next, 1)) < loop->tasks) {
        esf_status status = loop->run(loop->job, &task);
        if (status == ESF_OK && worker == 0)
            status = report(loop, task.index + 1);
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
    task_loop loop = {{.context = context}, phase, tasks, run, job, 0, SIZE_MAX, ESF_OK, message};
    esf_run_workers(esf_worker_count(context, tasks), work, &loop, &loop.relay);
    if (loop.status != ESF_OK)
        return ESF_FAIL(loop.status, "%s", message);
    return loop.relay.cancelled ? ESF_FAIL(ESF_ERROR_CANCELLED, "cancelled") : ESF_OK;
}
