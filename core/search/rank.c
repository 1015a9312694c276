/* Running the strategies. Each starts from the cost it hopes for and is then judged by the work
 * that it counts, so data that defeats a bound costs a batch now and then, not the whole search. */
#include "core/base/error.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/search/codebook.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEFTOVERS_AT_ONCE = 32,
    FEW_ROWS = 16,
    DIRECT_BATCH_ROWS = 1024,
    STACK_WORKSPACE_BYTES = 32 << 10
};

/* How quickly the latest rows outweigh earlier ones, and an idle strategy is forgiven. One that was
 * twice too slow is tried again after some 20,000 rows. */
static const float LEARNING_PER_ROW = 1.0F / 64;
static const float FORGIVING_PER_ROW = 1.0F / 30000;

static esf_ranking ranking_from(const esf_ranking *ranking, size_t first) {
    return (esf_ranking){ranking->winner + first, ranking->score + first,
                         ranking->runner_up ? ranking->runner_up + first : NULL,
                         ranking->runner_up ? ranking->runner_up_score + first : NULL};
}

static void rank_directly(const esf_codebook *book, const float *rows, size_t n,
                          const esf_ranking *ranking) {
    esf_pairing pairing = book->codes;
    pairing.rows = rows;
    pairing.n = n;
    ESF_KERNELS(esf_exact_kernels, book->isa)->rank(&pairing, ranking);
}

static void rank_gathered(const esf_codebook *book, const float *gathered, const size_t *rows,
                          size_t count, const esf_ranking *ranking) {
    uint32_t codes[2][LEFTOVERS_AT_ONCE];
    float scores[2][LEFTOVERS_AT_ONCE];
    rank_directly(
        book, gathered, count,
        &(esf_ranking){codes[0], scores[0], ranking->runner_up ? codes[1] : NULL, scores[1]});
    for (size_t i = 0; i < count; i++) {
        ranking->winner[rows[i]] = codes[0][i];
        ranking->score[rows[i]] = scores[0][i];
        if (ranking->runner_up) {
            ranking->runner_up[rows[i]] = codes[1][i];
            ranking->runner_up_score[rows[i]] = scores[1][i];
        }
    }
}

/* Searches directly the rows that a strategy could not bound, and returns their number. */
static size_t rank_leftovers(const esf_codebook *book, const esf_pairing *batch,
                             const esf_ranking *ranking, float *gathered) {
    uint32_t total = 0;
    for (size_t i = 0; i < batch->n; i++)
        total += ranking->winner[i] == ESF_NO_UNIT;
    size_t rows[LEFTOVERS_AT_ONCE];
    for (size_t left = total, i = 0; left > 0;) {
        size_t count = 0;
        for (; count < LEFTOVERS_AT_ONCE && count < left; i++) {
            if (ranking->winner[i] != ESF_NO_UNIT)
                continue;
            memcpy(gathered + count * batch->d, batch->rows + i * batch->d,
                   batch->d * sizeof(float));
            rows[count++] = i;
        }
        rank_gathered(book, gathered, rows, count, ranking);
        left -= count;
    }
    return total;
}

/* ESF_STRATEGIES if none beats the direct search. */
static size_t cheapest(const esf_codebook *book, const float *costs) {
    size_t best = ESF_STRATEGIES;
    float least = book->direct_cost;
    for (size_t s = 0; s < ESF_STRATEGIES; s++) {
        if (costs[s] < least) {
            least = costs[s];
            best = s;
        }
    }
    return best;
}

static void learn(const esf_codebook *book, size_t chosen, float cost, float rows, float *costs) {
    for (size_t s = 0; s < ESF_STRATEGIES; s++) {
        if (s == chosen)
            costs[s] +=
                (cost - costs[s]) * (rows * LEARNING_PER_ROW < 1 ? rows * LEARNING_PER_ROW : 1);
        else if (costs[s] > book->strategies[s].hoped_cost)
            costs[s] *= 1 - rows * FORGIVING_PER_ROW;
    }
}

size_t esf_codebook_workspace_bytes(const esf_codebook *book, size_t n) {
    size_t bytes = esf_min(n, LEFTOVERS_AT_ONCE) * book->codes.d * sizeof(float);
    for (const esf_strategy *s = book->strategies; s < book->strategies + ESF_STRATEGIES; s++)
        if (s->index)
            bytes = esf_max(bytes, s->workspace_bytes(s->index, esf_min(n, s->batch_rows)));
    return esf_round_up(bytes, ESF_WORKSPACE_ALIGNMENT);
}

/* `weight` is how many rows each of these stands for when the costs are learned. */
static void rank_batches(const esf_codebook *book, const float *rows, size_t n,
                         const esf_ranking *ranking, float weight, float *costs, void *memory) {
    esf_pairing batch = book->codes;
    for (size_t first = 0; first < n; first += batch.n) {
        const size_t chosen = cheapest(book, costs);
        const esf_ranking part = ranking_from(ranking, first);
        float cost = 0;
        batch.rows = rows + first * batch.d;
        if (chosen == ESF_STRATEGIES) {
            batch.n = esf_min(n - first, DIRECT_BATCH_ROWS);
            rank_directly(book, batch.rows, batch.n, &part);
        } else {
            const esf_strategy *strategy = &book->strategies[chosen];
            batch.n = esf_min(n - first, strategy->batch_rows);
            cost = strategy->rank(strategy->index, &batch, &part, (esf_workspace){memory, 0});
            cost += (float)rank_leftovers(book, &batch, &part, memory) * book->direct_cost;
        }
        learn(book, chosen, cost / (float)batch.n, weight * (float)batch.n, costs);
    }
}

esf_status esf_codebook_rank(const esf_codebook *book, const float *rows, size_t n,
                             const esf_ranking *ranking) {
    if (!book->recent_cost) {
        rank_directly(book, rows, n, ranking);
        return ESF_OK;
    }
    _Alignas(ESF_WORKSPACE_ALIGNMENT) char on_stack[STACK_WORKSPACE_BYTES];
    const size_t bytes = n == 1 ? book->one_row_bytes : esf_codebook_workspace_bytes(book, n);
    void *memory =
        bytes <= sizeof on_stack ? on_stack : aligned_alloc(ESF_WORKSPACE_ALIGNMENT, bytes);
    if (!memory)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory: %.1f MB more are needed",
                        (double)bytes / 1e6);
    float costs[ESF_STRATEGIES];
    for (size_t s = 0; s < ESF_STRATEGIES; s++)
        costs[s] = atomic_load_explicit(&book->recent_cost[s], memory_order_relaxed);
    rank_batches(book, rows, n, ranking, n < FEW_ROWS ? FEW_ROWS : 1, costs, memory);
    /* Threads that ask for a row at a time would otherwise fight over this cache line. */
    static _Thread_local unsigned small_calls;
    if (n >= FEW_ROWS || ++small_calls % FEW_ROWS == 0)
        for (size_t s = 0; s < ESF_STRATEGIES; s++)
            atomic_store_explicit(&book->recent_cost[s], costs[s], memory_order_relaxed);
    if (memory != on_stack)
        free(memory);
    return ESF_OK;
}
