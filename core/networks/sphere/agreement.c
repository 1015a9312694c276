#include "core/networks/sphere/agreement.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/esfera/metrics.h"

typedef struct {
    const int32_t *labels;
    size_t trials, n;
    float *agreement;
} agreement_job;

static esf_status compare_two(void *argument, const esf_task *task) {
    const agreement_job *job = argument;
    const size_t a = task->index / job->trials;
    const size_t b = task->index % job->trials;
    if (a > b)
        return ESF_OK;
    double index = 1;
    if (a < b)
        ESF_TRY(esf_adjusted_rand_index(job->labels + a * job->n, job->labels + b * job->n, job->n,
                                        &index));
    job->agreement[a * job->trials + b] = job->agreement[b * job->trials + a] = (float)index;
    return ESF_OK;
}

esf_status esf_trial_agreement(const int32_t *labels, size_t trials, size_t n,
                               const esf_context *context, float *agreement) {
    agreement_job job = {.labels = labels, .trials = trials, .n = n};
    job.agreement = agreement;
    return esf_parallel_for(context, NULL, trials * trials, compare_two, &job);
}
