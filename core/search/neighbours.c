/* Exact k nearest neighbours. The screen estimates every code, a row's count-th least estimate
 * bounds its contenders, and the definition ranks those. */
#include "core/base/call.h"
#include "core/base/isa.h"
#include "core/base/parallel.h"
#include "core/search/arguments.h"
#include "core/search/codebook.h"
#include "core/search/sieve.h"

#include <stdlib.h>
#include <string.h>

enum {
    BATCH = 24,
    TASK_TERMS = 1 << 26
};

typedef struct {
    esf_pairing all;
    const esf_screen *screen;
    esf_neighbours out;
    bool skip_self;
    size_t task_rows;
} neighbour_job;

static uint64_t key_of(float cost, uint32_t code) {
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (uint64_t)(bits ^ (-(bits >> 31) | 0x80000000U)) << 32 | code;
}

static float cost_of(uint64_t key) {
    const uint32_t ordered = (uint32_t)(key >> 32);
    const uint32_t bits = ordered ^ (((ordered >> 31) - 1) | 0x80000000U);
    float cost;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

static void keep_least(const float *costs, const esf_pair *pairs, size_t offered, size_t count,
                       uint64_t *keys) {
    memset(keys, 0xff, count * sizeof *keys);
    for (uint32_t i = 0; i < offered; i++) {
        const uint64_t key = key_of(costs[i], pairs ? pairs[i].code : i);
        size_t place = count - 1;
        if (key >= keys[place])
            continue;
        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static float bound_on_least(const float *estimates, size_t k, size_t count, float *restrict minima,
                            uint64_t *keys) {
    const size_t width = esf_min(k, esf_round_up(3 * count, 16));
    memcpy(minima, estimates, width * sizeof *minima);
    for (size_t first = width; first + width <= k; first += width)
        for (size_t i = 0; i < width; i++)
            minima[i] = estimates[first + i] < minima[i] ? estimates[first + i] : minima[i];
    keep_least(minima, NULL, width, count, keys);
    return cost_of(keys[count - 1]);
}

static void write_row(const neighbour_job *job, size_t row, const uint64_t *keys) {
    for (size_t at = row * job->out.count; at < (row + 1) * job->out.count; at++, keys++) {
        keys += job->skip_self && (uint32_t)*keys == row;
        job->out.index[at] = (uint32_t)*keys;
        if (job->out.score)
            job->out.score[at] = job->all.dot ? 0 - cost_of(*keys) : cost_of(*keys);
    }
}

static esf_status neighbour_task(void *argument, const esf_task *task) {
    const neighbour_job *job = argument;
    const esf_screen *screen = job->screen;
    const size_t k = job->all.k;
    const size_t count = job->out.count + job->skip_self;
    const size_t end = esf_min(job->all.n, (task->index + 1) * job->task_rows);
    esf_arena arena = {0};
    float *costs = ESF_NEW(&arena, float, k + ESF_MOST_LANES, 1);
    esf_pair *pairs = ESF_NEW(&arena, esf_pair, k + ESF_MOST_LANES, 1);
    uint64_t *keys = ESF_NEW(&arena, uint64_t, count, 1);
    esf_sheet sheet = {0};
    esf_quantised rows = {0};
    if (screen) {
        sheet = esf_new_sheet(&arena, screen, screen->packed.blocks, BATCH);
        esf_workspace room = {0};
        esf_take_quantised(&room, screen, BATCH);
        room = (esf_workspace){ESF_NEW(&arena, char, room.used, 1), 0};
        rows = esf_take_quantised(&room, screen, BATCH);
    }
    for (size_t row = task->index * job->task_rows; !arena.failed && row < end; row++) {
        const size_t i = row % BATCH;
        esf_pairing one = job->all;
        one.rows += row * one.d;
        one.n = 1;
        if (screen && i == 0) {
            rows.n = esf_min(end - row, BATCH);
            esf_sieve_quantise(screen, one.rows, &rows);
            screen->kernels->estimate_all(&rows, &screen->packed, &sheet, (esf_upcoming){0});
        }
        if (screen && rows.step[i] > 0) {
            esf_sheet own = sheet;
            own.estimates += i * sheet.stride;
            const float least = bound_on_least(own.estimates, k, count, costs, keys);
            const float limit =
                esf_contenders_of(&screen->bounds, rows.length[i], rows.step[i], least).limit;
            const size_t found = screen->kernels->select(&own, 1, &limit, NULL, k, pairs);
            screen->kernels->costs(&one, pairs, found, costs);
            keep_least(costs, pairs, found, count, keys);
        } else {
            ESF_KERNELS(esf_exact_kernels, task->context->isa)->scores(&one, costs);
            for (size_t code = 0; one.dot && code < k; code++)
                costs[code] = 0 - costs[code];
            keep_least(costs, NULL, k, count, keys);
        }
        write_row(job, row, keys);
    }
    const esf_status status = esf_arena_status(&arena);
    esf_arena_free(&arena);
    return status;
}

static esf_status find(neighbour_job *job, const esf_context *context) {
    const esf_pairing *all = &job->all;
    job->task_rows = esf_round_up(esf_divide_up(TASK_TERMS, all->k * (all->d + 16)), 4 * BATCH);
    esf_arena arena = {0};
    const esf_plan plan = {*all, .context = context, .kept = &arena, .temporary = &arena};
    if (!job->screen && context->isa != ESF_ISA_SCALAR && all->n >= BATCH)
        job->screen = esf_screen_create(&plan, all);
    const esf_status status =
        arena.failed ? ESF_ERROR_MEMORY
                     : esf_parallel_for(context, "finding neighbours",
                                        esf_divide_up(all->n, job->task_rows), neighbour_task, job);
    esf_arena_free(&arena);
    return status;
}

static esf_status check_and_find(neighbour_job job, const esf_context *context,
                                 const esf_neighbours *neighbours) {
    if (!neighbours)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the place for the neighbours is NULL");
    job.out = *neighbours;
    ESF_TRY(esf_check_rows(job.all.rows, job.all.n, job.all.d, job.out.index));
    if (job.out.count == 0 || job.out.count > job.all.k - job.skip_self)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%zu neighbours were asked for among %zu %s",
                        job.out.count, job.all.k - job.skip_self,
                        job.skip_self ? "other rows" : "codes");
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    return esf_call_end(&call, find(&job, &call.context));
}

esf_status esf_search_k(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                        esf_metric metric, const esf_context *context,
                        const esf_neighbours *neighbours) {
    ESF_TRY(esf_check_codes(codes, k, d, metric));
    const neighbour_job job = {.all = {rows, codes, n, k, d, metric == ESF_METRIC_DOT}};
    return check_and_find(job, context, neighbours);
}

esf_status esf_nearest_k(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                         size_t count, uint32_t *index, float *dist2) {
    esf_neighbours neighbours = {.count = count};
    neighbours.index = index;
    neighbours.score = dist2;
    return esf_search_k(rows, n, codes, k, d, ESF_METRIC_EUCLIDEAN, NULL, &neighbours);
}

esf_status esf_neighbour_graph(const float *rows, size_t n, size_t d, esf_metric metric,
                               const esf_context *context, const esf_neighbours *neighbours) {
    ESF_TRY(esf_check_codes(rows, n, d, metric));
    const neighbour_job job = {{rows, rows, n, n, d, metric == ESF_METRIC_DOT}, .skip_self = true};
    return check_and_find(job, context, neighbours);
}

esf_status esf_codebook_search_k(const esf_codebook *codebook, const float *rows, size_t n,
                                 const esf_context *context, const esf_neighbours *neighbours) {
    if (!codebook)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the codebook is NULL");
    neighbour_job job = {codebook->codes, .screen = codebook->strategies[ESF_FLAT].index};
    job.all.rows = rows;
    job.all.n = n;
    esf_context own = context ? *context : (esf_context){0};
    own.isa = codebook->isa;
    return check_and_find(job, &own, neighbours);
}
