#include "core/networks/supervised/trials.h"

#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/model/model.h"

#include <stdatomic.h>

typedef struct {
    esf_model *model;
    esf_score score;
    size_t index;
} candidate;

typedef struct {
    const esf_examples *examples;
    size_t trials;
    esf_attempt_fn *attempt;
    const void *job;
    const esf_context *context;
    double *scores;
    candidate *leaders; /* one a worker, so that memory does not grow with the trials */
    atomic_bool cancelled;
} contest;

/* A total order, so the winner does not depend on which worker ran what. */
static bool beats(const candidate *a, const candidate *b) {
    if (!a->model || !b->model)
        return a->model != NULL;
    if (a->score.miss != b->score.miss)
        return a->score.miss < b->score.miss;
    return a->score.loss != b->score.loss ? a->score.loss < b->score.loss : a->index < b->index;
}

static void challenge(candidate *leader, candidate rival) {
    const bool wins = beats(&rival, leader);
    esf_model_free(wins ? leader->model : rival.model);
    if (wins)
        *leader = rival;
}

/* What a running trial's progress callback needs. Only the caller's thread, which is worker 0, may
 * tell the user; the others just learn whether to stop. */
typedef struct {
    contest *contest;
    const esf_task *task;
} listener;

static bool hear_progress(void *user, const char *phase, uint64_t done, uint64_t total) {
    const listener *own = user;
    contest *all = own->contest;
    const uint64_t round = own->task->index / esf_worker_count(all->context, all->trials);
    const uint64_t rounds = esf_divide_up(all->trials, esf_worker_count(all->context, all->trials));
    if (own->task->worker == 0 &&
        esf_progress(all->context, phase, round * total + done, rounds * total) != ESF_OK)
        atomic_store(&all->cancelled, true);
    return !atomic_load(&all->cancelled);
}

static esf_status run_attempt(void *argument, const esf_task *task) {
    contest *all = argument;
    listener own = {all, task};
    esf_context context = all->trials == 1 ? *all->context : *task->context;
    context.progress = hear_progress;
    context.progress_user = &own;
    esf_attempt result = {0};
    const esf_status status = all->attempt(all->job, task->index, &context, &result);
    if (status != ESF_OK) {
        esf_model_free(result.model);
        return status;
    }
    const esf_score score = all->examples->held_out.count ? result.held_out : result.training;
    all->scores[task->index] = esf_score_for_users(all->examples, score);
    challenge(&all->leaders[task->worker], (candidate){result.model, score, task->index});
    return ESF_OK;
}

static esf_status hold_contest(contest *all, size_t workers, esf_model **model) {
    const esf_status status = esf_parallel_for(all->context, NULL, all->trials, run_attempt, all);
    candidate *best = all->leaders;
    for (size_t worker = 1; worker < workers; worker++)
        challenge(best, all->leaders[worker]);
    if (status != ESF_OK) {
        esf_model_free(best->model);
        return status;
    }
    if (all->trials > 1) {
        esf_model_set_tensor(best->model, "trial.score", ESF_FLOAT64, all->trials, 1, all->scores);
        esf_model_set_number(best->model, ESF_FIGURE, "best_trial", (double)(best->index + 1));
    }
    return esf_model_finish(best->model, model);
}

esf_status esf_best_attempt(const esf_examples *examples, size_t trials, esf_attempt_fn *attempt,
                            const void *job, const esf_context *context, esf_model **model) {
    const size_t workers = esf_worker_count(context, trials);
    esf_arena arena = {0};
    contest all = {
        .examples = examples, .trials = trials, .attempt = attempt, .job = job, .context = context};
    all.scores = ESF_NEW(&arena, double, trials, 1);
    all.leaders = ESF_NEW(&arena, candidate, workers, 1);
    const esf_status status = arena.failed ? ESF_ERROR_MEMORY : hold_contest(&all, workers, model);
    esf_arena_free(&arena);
    return status;
}
