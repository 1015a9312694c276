/* The public search calls: prepare a codebook, then share the rows among threads. */
#include "core/base/arena.h"
#include "core/base/call.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/search/arguments.h"
#include "simd/search/exact.h"

enum {
    BLOCK_ROWS = 1024
};

struct esf_codebook {
    esf_arena arena;
    const esf_exact_kernels *exact;
    esf_pairing codes;
};

typedef struct {
    const esf_codebook *book;
    const float *rows;
    size_t n;
    const esf_matches *matches;
} search_job;

static esf_status search_block(void *argument, const esf_task *task) {
    const search_job *job = argument;
    const esf_matches *out = job->matches;
    const size_t first = task->index * BLOCK_ROWS;
    esf_pairing pairing = job->book->codes;
    pairing.rows = job->rows + first * pairing.d;
    pairing.n = esf_min(job->n - first, BLOCK_ROWS);
    float score[BLOCK_ROWS];
    float runner_up_score[BLOCK_ROWS];
    uint32_t runner_up[BLOCK_ROWS];
    esf_ranking ranking = {out->winner + first, out->score ? out->score + first : score, NULL,
                           NULL};
    if (out->runner_up || out->runner_up_score) {
        ranking.runner_up = out->runner_up ? out->runner_up + first : runner_up;
        ranking.runner_up_score =
            out->runner_up_score ? out->runner_up_score + first : runner_up_score;
    }
    job->book->exact->rank(&pairing, &ranking);
    return ESF_OK;
}

esf_status esf_codebook_prepare(const float *codes, size_t k, size_t d, esf_metric metric,
                                size_t expected_rows, const esf_context *context,
                                esf_codebook **codebook) {
    (void)expected_rows;
    ESF_TRY(esf_check_codes(codes, k, d, metric));
    esf_context resolved;
    ESF_TRY(esf_context_resolve(context, &resolved));
    esf_arena arena = {0};
    esf_codebook *book = ESF_NEW(&arena, esf_codebook, 1, 1);
    const float *copy = esf_arena_copy(&arena, codes, k * d, sizeof *codes);
    if (!book || !copy) {
        esf_arena_free(&arena);
        return ESF_ERROR_MEMORY;
    }
    *book = (esf_codebook){arena,
                           ESF_KERNELS(esf_exact_kernels, resolved.isa),
                           {NULL, copy, 0, k, d, metric == ESF_METRIC_DOT}};
    *codebook = book;
    return ESF_OK;
}

esf_status esf_codebook_search(const esf_codebook *codebook, const float *rows, size_t n,
                               const esf_context *context, const esf_matches *matches) {
    ESF_TRY(esf_check_rows(rows, n, codebook->codes.d, matches ? matches->winner : NULL));
    esf_context resolved;
    ESF_TRY(esf_context_resolve(context, &resolved));
    search_job job = {codebook, rows, n, matches};
    return esf_parallel_for(&resolved, NULL, esf_divide_up(n, BLOCK_ROWS), search_block, &job);
}

void esf_codebook_free(esf_codebook *codebook) {
    if (codebook)
        esf_arena_free(&codebook->arena);
}

esf_status esf_search(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                      esf_metric metric, const esf_context *context, const esf_matches *matches) {
    esf_codebook *book = NULL;
    ESF_TRY(esf_codebook_prepare(codes, k, d, metric, n, context, &book));
    const esf_status status = esf_codebook_search(book, rows, n, context, matches);
    esf_codebook_free(book);
    return status;
}

esf_status esf_nearest(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                       uint32_t *winner, float *dist2) {
    esf_matches matches = {0};
    matches.winner = winner;
    matches.score = dist2;
    return esf_search(rows, n, codes, k, d, ESF_METRIC_EUCLIDEAN, NULL, &matches);
}
