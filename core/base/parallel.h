/* A loop of tasks, shared among threads. */
#ifndef ESF_BASE_PARALLEL_H
#define ESF_BASE_PARALLEL_H

#include "core/esfera/base.h"

typedef struct esf_task {
    size_t index;
    size_t worker; /* below esf_worker_count: picks scratch memory, and must never sway a result */
    /* For calls made by the task. It has one thread, and its callback only hears a cancellation. */
    const esf_context *context;
} esf_task;

typedef esf_status esf_task_fn(void *job, const esf_task *task);

/* How many workers esf_parallel_for may use for so many tasks; at least 1. */
size_t esf_worker_count(const esf_context *context, size_t tasks);

/* Runs tasks 0 to tasks - 1 in the standard floating-point mode, handing them out in order to
 * whichever worker is free. After a failure no more are started, and the status and message are
 * those of the lowest task that failed. Progress is reported under `phase`; if that is NULL,
 * a long loop can still be cancelled. The context must be resolved. */
esf_status esf_parallel_for(const esf_context *context, const char *phase, size_t tasks,
                            esf_task_fn *run, void *job);

#endif
