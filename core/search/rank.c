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
    LEFTOVERS_AT_ONCE = 48,
    DIRECT = ESF_STRATEGIES,
    FEW_ROWS = 16,
    TRIAL_ROWS = 12,
    DIRECT_BATCH_ROWS = 1024,
    STACK_WORKSPACE_BYTES = 32 << 10
};

/* How quickly the latest rows outweigh earlier ones, and an idle strategy is forgiven. One that was
 * twice too slow is tried again after some 20,000 rows. */
static const float LEARNING_PER_ROW = 1.0F / 64;
static const float FORGIVING_PER_ROW = 1.0F / 30000;

static size_t gather_bytes(const esf_codebook *book, size_t n) {
    return esf_round_up(esf_min(n, LEFTOVERS_AT_ONCE) * book->codes.d * sizeof(float),
                        ESF_CACHE_LINE);
}

static float rank_by(const esf_codebook *book, size_t chosen, const float *rows, size_t n,
                     const esf_ranking *ranking, char *memory);

static float rank_gathered(const esf_codebook *book, size_t chosen, const float *gathered,
                           const size_t *rows, size_t count, const esf_ranking *ranking,
                           char *memory) {
    uint32_t codes[2][LEFTOVERS_AT_ONCE];
    float scores[2][LEFTOVERS_AT_ONCE];
    const esf_ranking own = {codes[0], scores[0], ranking->runner_up ? codes[1] : NULL, scores[1]};
    const float cost = rank_by(book, chosen, gathered, count, &own, memory);
    for (size_t i = 0; i < count; i++) {
        ranking->winner[rows[i]] = codes[0][i];
        ranking->score[rows[i]] = scores[0][i];
        if (ranking->runner_up) {
            ranking->runner_up[rows[i]] = codes[1][i];
            ranking->runner_up_score[rows[i]] = scores[1][i];
        }
    }
    return cost;
}

/* Hands to another strategy the rows that one has left without a winner. */
static float rank_leftovers(const esf_codebook *book, size_t failed, const esf_pairing *batch,
                            const esf_ranking *ranking, char *memory) {
    uint32_t left = 0;
    for (size_t i = 0; i < batch->n; i++)
        left += ranking->winner[i] == ESF_NO_UNIT;
    /* The podium leaves a few near ties, which the flat screen settles. Many mean hostile data. */
    const bool near_ties = failed == ESF_PODIUM && 2 * left < batch->n &&
                           book->strategies[ESF_FLAT].hoped_cost < book->direct_cost;
    const size_t chosen = near_ties ? ESF_FLAT : DIRECT;
    const size_t at_once = esf_min(
        near_ties ? book->strategies[ESF_FLAT].batch_rows : DIRECT_BATCH_ROWS, LEFTOVERS_AT_ONCE);
    float *gathered = (float *)memory;
    float cost = 0;
    for (size_t next = 0; left > 0;) {
        const uint32_t count = (uint32_t)esf_min(left, at_once);
        size_t rows[LEFTOVERS_AT_ONCE];
        for (size_t i = 0; i < count; i++) {
            while (ranking->winner[next] != ESF_NO_UNIT)
                next++;
            memcpy(gathered + i * batch->d, batch->rows + next * batch->d,
                   batch->d * sizeof(float));
            rows[i] = next++;
        }
        cost += rank_gathered(book, chosen, gathered, rows, count, ranking,
                              memory + gather_bytes(book, count));
        left -= count;
    }
    return cost;
}

/* Ranks one batch, and returns its cost. */
static float rank_by(const esf_codebook *book, size_t chosen, const float *rows, size_t n,
                     const esf_ranking *ranking, char *memory) {
    const esf_pairing batch = {rows,          book->codes.codes, n,
                               book->codes.k, book->codes.d,     book->codes.dot};
    if (chosen == DIRECT) {
        ESF_KERNELS(esf_exact_kernels, book->isa)->rank(&batch, ranking);
        return (float)n * book->direct_cost;
    }
    const esf_strategy *strategy = &book->strategies[chosen];
    const float cost = strategy->rank(strategy->index, &batch, ranking, (esf_workspace){memory, 0});
    return cost + rank_leftovers(book, chosen, &batch, ranking, memory);
}

static size_t cheapest(const esf_codebook *book, const float *costs, size_t rows) {
    size_t best = DIRECT;
    float least = book->direct_cost;
    for (size_t s = 0; s < ESF_STRATEGIES; s++) {
        const float cost = costs[s] == ESF_UNTRIED ? book->strategies[s].hoped_cost : costs[s];
        if (cost < least && rows >= book->strategies[s].fewest_rows) {
            least = cost;
            best = s;
        }
    }
    return best;
}

static void learn(const esf_codebook *book, size_t chosen, float cost, float rows, float *costs) {
    for (size_t s = 0; s < ESF_STRATEGIES; s++) {
        if (s == chosen && (costs[s] == ESF_UNTRIED || rows * LEARNING_PER_ROW >= 1))
            costs[s] = cost;
        else if (s == chosen)
            costs[s] += (cost - costs[s]) * rows * LEARNING_PER_ROW;
        else if (costs[s] > book->strategies[s].hoped_cost)
            costs[s] *= 1 - rows * FORGIVING_PER_ROW;
    }
}

size_t esf_codebook_workspace_bytes(const esf_codebook *book, size_t n) {
    size_t bytes = gather_bytes(book, n);
    for (const esf_strategy *s = book->strategies; s < book->strategies + ESF_STRATEGIES; s++)
        if (s->index && n >= s->fewest_rows)
            bytes = esf_max(bytes, s->workspace_bytes(s->index, esf_min(n, s->batch_rows)));
    return bytes + gather_bytes(book, n);
}

static size_t batch_rows(const esf_codebook *book, size_t chosen, const float *costs) {
    if (chosen == DIRECT)
        return DIRECT_BATCH_ROWS;
    const esf_strategy *strategy = &book->strategies[chosen];
    return costs[chosen] == ESF_UNTRIED ? esf_max(strategy->fewest_rows, TRIAL_ROWS)
                                        : strategy->batch_rows;
}

/* `weight` is how many rows each of these stands for when the costs are learned. */
static void rank_batches(const esf_codebook *book, const float *rows, size_t n,
                         const esf_ranking *ranking, float weight, float *costs, void *memory) {
    for (size_t first = 0, count; first < n; first += count) {
        const size_t chosen = cheapest(book, costs, n - first);
        count = esf_min(n - first, batch_rows(book, chosen, costs));
        const esf_ranking part = esf_ranking_from(ranking, first);
        const float cost =
            rank_by(book, chosen, rows + first * book->codes.d, count, &part, memory);
        learn(book, chosen, cost / (float)count, weight * (float)count, costs);
    }
}

esf_status esf_codebook_rank(const esf_codebook *book, const float *rows, size_t n,
                             const esf_ranking *ranking) {
    if (!book->recent_cost) {
        rank_by(book, DIRECT, rows, n, ranking, NULL);
        return ESF_OK;
    }
    _Alignas(ESF_CACHE_LINE) char on_stack[STACK_WORKSPACE_BYTES];
    const size_t bytes = n == 1 ? book->one_row_bytes : esf_codebook_workspace_bytes(book, n);
    void *memory = bytes <= sizeof on_stack ? on_stack : aligned_alloc(ESF_CACHE_LINE, bytes);
    if (!memory) {
        esf_set_memory_error((double)bytes);
        return ESF_ERROR_MEMORY;
    }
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
