#include "core/base/call.h"
#include "core/base/parallel.h"
#include "core/base/resources.h"
#include "core/base/workers.h"
#include "tests/support/harness.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TASKS = 64,
    LOOPS = 2000,
    PATIENCE_SECONDS = 60 /* after which a hang is a failure */
};

static esf_status fail_from_task_40(void *job, const esf_task *task) {
    (void)job;
    return task->index < 40 ? ESF_OK : ESF_FAIL(ESF_ERROR_INPUT, "task %zu.", task->index);
}

static void the_lowest_failed_task_is_reported(void) {
    for (size_t threads = 1; threads <= 4; threads++) {
        const esf_context context = {.isa = ESF_ISA_SCALAR, .threads = threads};
        EXPECT_ERROR(esf_parallel_for(&context, NULL, 1000, fail_from_task_40, NULL),
                     ESF_ERROR_INPUT, "task 40.");
    }
}

static bool stop_at_five(void *user, const char *phase, uint64_t done, uint64_t total) {
    (void)user, (void)phase, (void)total;
    return done < 5;
}

static void the_callback_cancels(void) {
    const esf_context context = {.isa = ESF_ISA_SCALAR, .threads = 1, .progress = stop_at_five};
    EXPECT_ERROR(esf_parallel_for(&context, "work", 1000, fail_from_task_40, NULL),
                 ESF_ERROR_CANCELLED, "cancelled");
}

/* Neither task ends before the other has begun, so both threads must be there. */
static esf_status meet(void *job, const esf_task *task) {
    (void)task;
    atomic_int *begun = job;
    for (++*begun; *begun < 2;)
        usleep(100);
    return ESF_OK;
}

static bool two_threads_run(void) {
    atomic_int begun = 0;
    return esf_parallel_for(&(esf_context){.threads = 2}, NULL, 2, meet, &begun) == ESF_OK;
}

static void threads_work_on_both_sides_of_a_fork(void) {
    alarm(PATIENCE_SECONDS);
    REQUIRE(two_threads_run());
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(!two_threads_run());
    }
    int status = 1;
    REQUIRE(waitpid(child, &status, 0) == child);
    CU_ASSERT_EQUAL(status, 0);
    CU_ASSERT(two_threads_run());
}

typedef struct {
    atomic_int begun;
    size_t endless_worker;
    pthread_t caller;
    bool called_elsewhere;
} endless_job;

static esf_status run_until_cancelled(void *argument, const esf_task *task) {
    endless_job *job = argument;
    ESF_TRY(meet(&job->begun, task));
    for (; task->worker == job->endless_worker; usleep(100))
        ESF_TRY(esf_progress(task->context, "inner", 0, 1));
    return ESF_OK;
}

static bool refuse(void *argument, const char *phase, uint64_t done, uint64_t total) {
    (void)phase, (void)done, (void)total;
    endless_job *job = argument;
    job->called_elsewhere |= !pthread_equal(pthread_self(), job->caller);
    return false;
}

static void a_task_on_any_thread_hears_a_cancellation(void) {
    alarm(PATIENCE_SECONDS);
    for (size_t worker = 0; worker < 2; worker++) {
        endless_job job = {.endless_worker = worker, .caller = pthread_self()};
        const esf_context context = {.threads = 2, .progress = refuse, .progress_user = &job};
        EXPECT_ERROR(esf_parallel_for(&context, NULL, 2, run_until_cancelled, &job),
                     ESF_ERROR_CANCELLED, "cancelled");
        CU_ASSERT_FALSE(job.called_elsewhere);
    }
}

static esf_status count_visit(void *visits, const esf_task *task) {
    ((size_t *)visits)[task->index]++;
    return task->worker < 2 ? ESF_OK : ESF_FAIL(ESF_ERROR_LIMIT, "one worker too many");
}

static esf_status run_short_loops(void *visits) {
    for (size_t loop = 0; loop < LOOPS; loop++)
        ESF_TRY(esf_parallel_for(&(esf_context){.threads = 2}, NULL, TASKS, count_visit, visits));
    return two_threads_run() ? ESF_OK : ESF_ERROR_LIMIT;
}

static void held_workers_run_each_task_once(void) {
    alarm(PATIENCE_SECONDS);
    size_t visits[TASKS] = {0};
    REQUIRE_OK(esf_hold_workers(3, run_short_loops, visits));
    for (size_t task = 0; task < TASKS; task++)
        CU_ASSERT_EQUAL(visits[task], LOOPS);
}

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "we");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void the_tightest_control_group_counts(void) {
    const char *folders[] = {"v2", "v2/job", "v2/job/step", "v1", "v1/cpu,cpuacct", "v1/memory"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        REQUIRE(mkdir(folders[i], S_IRWXU) == 0);
    put("groups", "0::/job/step\n");
    put("v2/job/step/cpu.max", "max 100000\n");
    put("v2/job/step/memory.max", "max\n");
    esf_resources limits = esf_cgroup_limits("groups", "v2");
    CU_ASSERT(isinf(limits.processors) && isinf(limits.bytes));
    put("v2/job/cpu.max", "150000 100000\n");
    put("v2/job/memory.max", "4096\n");
    put("v2/memory.max", "8192\n");
    limits = esf_cgroup_limits("groups", "v2");
    CU_ASSERT(limits.processors == 1.5 && limits.bytes == 4096);

    put("groups", "5:pids:/\n4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n");
    put("v1/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("v1/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    put("v1/memory/memory.limit_in_bytes", "1024\n");
    limits = esf_cgroup_limits("groups", "v1");
    CU_ASSERT(isinf(limits.processors) && limits.bytes == 1024);
    put("v1/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    CU_ASSERT_EQUAL(esf_cgroup_limits("groups", "v1").processors, 4);
}

TEST_MAIN(TEST(the_lowest_failed_task_is_reported), TEST(the_callback_cancels),
          TEST(threads_work_on_both_sides_of_a_fork),
          TEST(a_task_on_any_thread_hears_a_cancellation), TEST(held_workers_run_each_task_once),
          TEST(the_tightest_control_group_counts))
