/* The public search calls: prepare a codebook, then share the rows among threads. */
#include "core/base/call.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/search/arguments.h"
#include "core/search/codebook.h"

enum {
    TASK_ROW_STEP = 96, /* whole batches and tiles for every strategy */
    MOST_TASK_ROWS = 32 * TASK_ROW_STEP,
    TASKS_PER_THREAD = 16,
    UNPLANNED_TERMS = 1 << 13 /* a search this short would notice even the time to decline a plan */
};

static const float VERY_MANY_ROWS = 1e7F;
static const esf_matches NO_MATCHES;

typedef struct {
    const esf_codebook *book;
    const float *rows;
    size_t n, task_rows;
    const esf_matches *matches;
} search_job;

static bool wants_runner_up(const esf_matches *matches) {
    return matches->runner_up || matches->runner_up_score;
}

/* The kernels write every array of a ranking, so those that the caller left out get stand-ins. */
typedef struct {
    float scores[2][MOST_TASK_ROWS];
    uint32_t codes[MOST_TASK_ROWS];
} stand_ins;

static esf_ranking ranking_for(const esf_matches *out, size_t first, stand_ins *spare) {
    esf_ranking ranking = {out->winner + first, out->score ? out->score + first : spare->scores[0],
                           NULL, NULL};
    if (wants_runner_up(out)) {
        ranking.runner_up = out->runner_up ? out->runner_up + first : spare->codes;
        ranking.runner_up_score =
            out->runner_up_score ? out->runner_up_score + first : spare->scores[1];
    }
    return ranking;
}

static esf_status search_rows(const search_job *job, size_t first, size_t count) {
    stand_ins spare;
    const esf_ranking ranking = ranking_for(job->matches, first, &spare);
    return esf_codebook_rank(job->book, job->rows + first * job->book->codes.d, count, &ranking);
}

static esf_status search_task(void *argument, const esf_task *task) {
    const search_job *job = argument;
    const size_t first = task->index * job->task_rows;
    return search_rows(job, first, esf_min(job->n - first, job->task_rows));
}

/* The caller has set the floating-point mode. */
static esf_status search(const esf_codebook *book, const float *rows, size_t n,
                         const esf_context *context, const esf_matches *matches) {
    search_job job = {book, rows, n, MOST_TASK_ROWS, matches};
    const bool one_thread =
        n <= TASK_ROW_STEP || (float)n * book->direct_cost < 2 * ESF_LEAST_TASK_COST;
    if (one_thread && n <= MOST_TASK_ROWS)
        return n > 0 ? search_rows(&job, 0, n) : ESF_OK;
    esf_context resolved = context ? *context : (esf_context){0};
    resolved.isa = book->isa;
    ESF_TRY(esf_context_resolve(&resolved, &resolved));
    const size_t fewest_rows = (size_t)(ESF_LEAST_TASK_COST / book->direct_cost) + 1;
    if (one_thread)
        resolved.threads = 1;
    if (resolved.threads > 1) {
        const size_t share = esf_max(n / (resolved.threads * TASKS_PER_THREAD), fewest_rows);
        job.task_rows = esf_min(esf_round_up(share, TASK_ROW_STEP), MOST_TASK_ROWS);
    }
    return esf_parallel_for(&resolved, "searching", esf_divide_up(n, job.task_rows), search_task,
                            &job);
}

static esf_status prepare(const esf_pairing *codes, size_t expected_rows,
                          const esf_context *context, esf_codebook **codebook) {
    esf_arena arena = {0};
    esf_codebook *book = ESF_NEW(&arena, esf_codebook, 1, 1);
    const float *copy = esf_arena_copy(&arena, codes->codes, codes->k * codes->d, sizeof *copy);
    if (!book || !copy) {
        esf_arena_free(&arena);
        return ESF_ERROR_MEMORY;
    }
    *book = (esf_codebook){.arena = arena, .codes = *codes};
    book->codes.codes = copy;
    const esf_status status = esf_codebook_plan(
        book, expected_rows ? (float)expected_rows : VERY_MANY_ROWS, true, context);
    if (status == ESF_OK)
        *codebook = book;
    else
        esf_codebook_free(book);
    return status;
}

esf_status esf_codebook_prepare(const float *codes, size_t k, size_t d, esf_metric metric,
                                size_t expected_rows, const esf_context *context,
                                esf_codebook **codebook) {
    if (!codebook)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the place for the codebook is NULL");
    ESF_TRY(esf_check_codes(codes, k, d, metric));
    const esf_pairing pairing = {NULL, codes, 0, k, d, metric == ESF_METRIC_DOT};
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    return esf_call_end(&call, prepare(&pairing, expected_rows, &call.context, codebook));
}

esf_status esf_codebook_search(const esf_codebook *codebook, const float *rows, size_t n,
                               const esf_context *context, const esf_matches *matches) {
    matches = matches ? matches : &NO_MATCHES;
    ESF_TRY(esf_check_rows(rows, n, codebook->codes.d, matches->winner));
    const esf_float_mode host_mode = esf_float_mode_enter();
    const esf_status status = search(codebook, rows, n, context, matches);
    esf_float_mode_leave(host_mode);
    return status;
}

void esf_codebook_free(esf_codebook *codebook) {
    if (codebook)
        esf_arena_free(&codebook->arena);
}

static esf_status plan_and_search(const esf_pairing *all, const esf_context *context,
                                  const esf_matches *matches) {
    if (all->n <= MOST_TASK_ROWS && all->k * all->d <= UNPLANNED_TERMS &&
        all->n * all->k * all->d <= UNPLANNED_TERMS) {
        stand_ins spare;
        const esf_ranking ranking = ranking_for(matches, 0, &spare);
        ESF_KERNELS(esf_exact_kernels, context->isa)->rank(all, &ranking);
        return ESF_OK;
    }
    esf_codebook book = {.codes = *all};
    esf_status status = esf_codebook_plan(&book, (float)all->n, wants_runner_up(matches), context);
    if (status == ESF_OK)
        status = search(&book, all->rows, all->n, context, matches);
    esf_arena_free(&book.arena);
    return status;
}

esf_status esf_search(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                      esf_metric metric, const esf_context *context, const esf_matches *matches) {
    ESF_TRY(esf_check_codes(codes, k, d, metric));
    matches = matches ? matches : &NO_MATCHES;
    ESF_TRY(esf_check_rows(rows, n, d, matches->winner));
    const esf_pairing all = {rows, codes, n, k, d, metric == ESF_METRIC_DOT};
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    return esf_call_end(&call, n > 0 ? plan_and_search(&all, &call.context, matches) : ESF_OK);
}

esf_status esf_nearest(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                       uint32_t *winner, float *dist2) {
    esf_matches matches = {0};
    matches.winner = winner;
    matches.score = dist2;
    return esf_search(rows, n, codes, k, d, ESF_METRIC_EUCLIDEAN, NULL, &matches);
}
