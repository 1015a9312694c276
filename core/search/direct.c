/* Exhaustive search: the definition on every pair. The kernels keep one or two places themselves,
 * and for more their scores pass through a heap for each row. */
#include "core/search/strategies.h"

enum {
    ROWS_AT_ONCE = 16,
    CODES_AT_ONCE = 256
};

static void offer_scores(const float *scores, size_t first, size_t codes, bool dot,
                         esf_candidate *heap, size_t count) {
    float worst = esf_candidate_cost(heap[0]); /* NaN until the heap is full */
    for (size_t i = 0; i < codes; i++) {
        const float cost = esf_flip_if(dot, scores[i]);
        if (cost >= worst)
            continue;
        esf_heap_replace(heap, count, esf_candidate_of(cost, (uint32_t)(first + i)));
        worst = esf_candidate_cost(heap[0]);
    }
}

esf_status esf_rank_directly(const esf_search_shape *shape, const float *codes,
                             const esf_batch *batch, esf_scratch *scratch) {
    const esf_exact_kernels *kernels = shape->machine->exact;
    const size_t count = shape->count;
    esf_pairing part = {batch->rows, codes,    batch->n,
                        shape->k,    shape->d, shape->form == ESF_SCREEN_DOT};
    if (count <= 2) {
        const esf_ranking ranking = esf_ranking_of(batch, count);
        kernels->rank(&part, &ranking);
        return ESF_OK;
    }
    esf_candidate *heaps;
    float *scores;
    do {
        heaps = ESF_TAKE(scratch, esf_candidate, esf_min(batch->n, ROWS_AT_ONCE) * count);
        scores = ESF_TAKE(scratch, float, ROWS_AT_ONCE *CODES_AT_ONCE);
    } while (esf_scratch_grew(scratch));
    ESF_TRY(esf_scratch_status(scratch));
    for (size_t row = 0; row < batch->n; row += part.n) {
        part.rows = batch->rows + row * part.d;
        part.n = esf_min(batch->n - row, ROWS_AT_ONCE);
        for (size_t i = 0; i < part.n * count; i++)
            heaps[i] = ESF_NO_CANDIDATE;
        for (size_t first = 0; first < shape->k; first += part.k) {
            part.codes = codes + first * part.d;
            part.k = esf_min(shape->k - first, CODES_AT_ONCE);
            kernels->scores(&part, scores);
            for (size_t i = 0; i < part.n; i++)
                offer_scores(scores + i * part.k, first, part.k, part.dot, heaps + i * count,
                             count);
        }
        for (size_t i = 0; i < part.n; i++)
            esf_heap_drain(heaps + i * count, count, part.dot, batch, row + i);
    }
    return ESF_OK;
}
