/* Questions about every pair of row and code, where nothing can be ruled out. */
#include "core/base/arena.h"
#include "core/base/call.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/search/arguments.h"
#include "simd/search/exact.h"

#include <string.h>

enum {
    TERMS_PER_TASK = 1 << 20, /* some tens of microseconds: far more than handing out a task */
    ROW_STEP = 16             /* a whole tile on every instruction set */
};

typedef struct {
    esf_pairing all;
    size_t rows_per_task;
    float *scores;
    const float *radius2;
    uint64_t *worker_counts;
} pairs_job;

static size_t split_into_tasks(pairs_job *job) {
    const size_t rows = esf_divide_up(TERMS_PER_TASK, job->all.k * job->all.d);
    job->rows_per_task = esf_round_up(rows, ROW_STEP);
    return esf_divide_up(job->all.n, job->rows_per_task);
}

static esf_status run_task(void *argument, const esf_task *task) {
    const pairs_job *job = argument;
    const size_t first = task->index * job->rows_per_task;
    esf_pairing part = job->all;
    part.rows += first * part.d;
    part.n = esf_min(part.n - first, job->rows_per_task);
    const esf_exact_kernels *kernels = ESF_KERNELS(esf_exact_kernels, task->context->isa);
    if (job->scores)
        kernels->scores(&part, job->scores + first * part.k);
    else
        kernels->count_inside(&part, job->radius2, job->worker_counts + task->worker * part.k);
    return ESF_OK;
}

esf_status esf_scores(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                      esf_metric metric, const esf_context *context, float *scores) {
    ESF_TRY(esf_check_codes(codes, k, d, metric));
    ESF_TRY(esf_check_rows(rows, n, d, scores));
    esf_context resolved;
    ESF_TRY(esf_context_resolve(context, &resolved));
    pairs_job job = {.all = {rows, codes, n, k, d, metric == ESF_METRIC_DOT}};
    job.scores = scores;
    return esf_parallel_for(&resolved, NULL, split_into_tasks(&job), run_task, &job);
}

esf_status esf_count_inside(const float *rows, size_t n, const float *centres, const float *radius2,
                            size_t k, size_t d, const esf_context *context, uint64_t *counts) {
    ESF_TRY(esf_check_codes(centres, k, d, ESF_METRIC_EUCLIDEAN));
    ESF_TRY(esf_check_rows(rows, n, d, counts));
    if (!radius2 || !counts)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the radii or the array for the counts is NULL");
    esf_context resolved;
    ESF_TRY(esf_context_resolve(context, &resolved));
    pairs_job job = {.all = {rows, centres, n, k, d, false}, .radius2 = radius2};
    const size_t tasks = split_into_tasks(&job);
    const size_t workers = esf_worker_count(&resolved, tasks);
    esf_arena arena = {0};
    job.worker_counts = ESF_NEW(&arena, uint64_t, workers, k);
    if (!job.worker_counts)
        return ESF_ERROR_MEMORY;
    const esf_status status = esf_parallel_for(&resolved, NULL, tasks, run_task, &job);
    memset(counts, 0, k * sizeof *counts);
    for (size_t worker = 0; worker < workers; worker++)
        for (size_t code = 0; code < k; code++)
            counts[code] += job.worker_counts[worker * k + code];
    esf_arena_free(&arena);
    return status;
}
