#include "core/base/workers.h"

#include "core/base/resources.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

/* A short wait is spun away, since a sleep would outlast it. */
static const double SPIN_SECONDS = 3e-4;
static const struct timespec NAP = {.tv_nsec = 50000};

typedef struct {
    size_t count;
    esf_worker_fn *work;
    void *job;
} offer;

typedef struct {
    _Atomic(const offer *) open;
    atomic_size_t at_work;
    atomic_bool dismissed;
} standby;

static _Thread_local standby *held;

/* A child of fork() has no threads, yet libgomp would wait for the ones that its parent had. */
static void release_threads(void) {
    omp_pause_resource_all(omp_pause_soft);
}

__attribute__((constructor)) static void release_threads_before_each_fork(void) {
    pthread_atfork(release_threads, NULL, NULL);
}

size_t esf_default_threads(void) {
    const double threads = fmin(omp_get_max_threads(), ESF_MAX_THREADS);
    const double granted = ceil(esf_process_resources().processors);
    return (size_t)(granted < threads && !getenv("OMP_NUM_THREADS") ? granted : threads);
}

/* Linux often wakes a thread on its waker's core, above all in a virtual machine, and takes
 * milliseconds to part the two. Barring that core for a moment moves the thread at once. */
static void leave_core(int core) {
    cpu_set_t allowed;
    if (core < 0 || sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)core, &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

static void stand_by(standby *workers, size_t worker) {
    for (; !workers->dismissed; sched_yield()) {
        if (!workers->open)
            continue;
        /* The offer is read again once counted in, as it may have closed meanwhile. */
        workers->at_work++;
        const offer *open = workers->open;
        if (open && worker < open->count)
            open->work(open->job, worker);
        workers->at_work--;
    }
}

esf_status esf_hold_workers(size_t count, esf_status (*body)(void *job), void *job) {
    if (count <= 1 || held)
        return body(job);
    standby workers = {.dismissed = false};
    esf_status status = ESF_OK;
    const int core = sched_getcpu();
#pragma omp parallel num_threads((int)count)
    if (omp_get_thread_num() == 0) {
        sched_yield(); /* to a worker that woke on this core */
        held = &workers;
        status = body(job);
        held = NULL;
        workers.dismissed = true;
    } else {
        leave_core(core);
        stand_by(&workers, (size_t)omp_get_thread_num());
    }
    return status;
}

typedef struct {
    offer terms;
    esf_relay *relay;
} shared_work;

static esf_status share(void *argument) {
    const shared_work *shared = argument;
    standby *workers = held;
    held = NULL; /* a callback may call the library again */
    workers->open = &shared->terms;
    shared->terms.work(shared->terms.job, 0);
    workers->open = NULL;
    for (const double start = omp_get_wtime(); workers->at_work > 0;) {
        esf_relay_poll(shared->relay);
        if (omp_get_wtime() - start > SPIN_SECONDS)
            nanosleep(&NAP, NULL);
    }
    held = workers;
    return ESF_OK;
}

void esf_run_workers(size_t count, esf_worker_fn *work, void *job, esf_relay *relay) {
    if (count > 1)
        esf_hold_workers(count, share, &(shared_work){{count, work, job}, relay});
    else
        work(job, 0);
}
