#include "core/networks/compete/join.h"

#include "core/base/call.h"
#include "core/base/forest.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/networks/compete/update.h"
#include "simd/search/exact.h"

#include <string.h>

enum {
    NEIGHBOURS = 6
};

typedef struct {
    double cost;
    uint32_t ends[2];
    uint32_t joins; /* that had been made when the cost was worked out */
} pair;

typedef struct {
    esf_clusters *clusters;
    const esf_context *context;
    uint32_t *parent;
    uint32_t *changed; /* by which join */
    pair *heap;        /* the cheapest first */
    size_t pairs;
    uint32_t joins;
} joining;

esf_clusters esf_clusters_create(float *codes, size_t most, size_t d, esf_arena *arena) {
    double *rows = ESF_NEW(arena, double, most, 1);
    return (esf_clusters){0, d, codes, rows, ESF_NEW(arena, double, most, 1)};
}

static void sift_down(const joining *j, size_t at) {
    const pair moved = j->heap[at];
    for (size_t child = 2 * at + 1; child < j->pairs; at = child, child = 2 * at + 1) {
        child += child + 1 < j->pairs && j->heap[child + 1].cost < j->heap[child].cost;
        if (moved.cost <= j->heap[child].cost)
            break;
        j->heap[at] = j->heap[child];
    }
    j->heap[at] = moved;
}

static pair weigh(const joining *j, uint32_t a, uint32_t b, float dist2) {
    const double *rows = j->clusters->rows;
    const double product = rows[a] * rows[b];
    return (pair){product > 0 ? product / (rows[a] + rows[b]) * dist2 : 0, {a, b}, j->joins};
}

static pair weigh_again(const joining *j, uint32_t a, uint32_t b) {
    const esf_clusters *c = j->clusters;
    const esf_pairing pairing = {c->codes + a * c->d, c->codes + b * c->d, 1, 1, c->d, false};
    float dist2;
    ESF_KERNELS(esf_exact_kernels, j->context->isa)->scores(&pairing, &dist2);
    return weigh(j, a, b, dist2);
}

static void join(joining *j, uint32_t gone, uint32_t kept, double cost) {
    const esf_clusters *c = j->clusters;
    c->rows[kept] += c->rows[gone];
    c->error[kept] += c->error[gone] + cost;
    const float share = c->rows[gone] > 0 ? (float)(c->rows[gone] / c->rows[kept]) : 0;
    for (size_t i = 0; i < c->d; i++)
        c->codes[kept * c->d + i] +=
            share * (c->codes[gone * c->d + i] - c->codes[kept * c->d + i]);
    j->parent[gone] = kept;
    j->changed[gone] = j->changed[kept] = ++j->joins;
}

/* A pair's cost is brought up to date only when it comes to the top. */
static void join_cheapest(joining *j, size_t joins) {
    while (j->joins < joins && j->pairs > 0) {
        const pair top = j->heap[0];
        const uint32_t a = esf_forest_root(j->parent, top.ends[0]);
        const uint32_t b = esf_forest_root(j->parent, top.ends[1]);
        const bool stale = j->changed[a] > top.joins || j->changed[b] > top.joins;
        if (a != b && !stale)
            join(j, a, b, top.cost);
        j->heap[0] = a != b && stale ? weigh_again(j, a, b) : j->heap[--j->pairs];
        sift_down(j, 0);
    }
}

static void close_ranks(const joining *j) {
    esf_clusters *c = j->clusters;
    size_t kept = 0;
    for (size_t i = 0; i < c->count; i++) {
        if (j->parent[i] != i)
            continue;
        memmove(c->codes + kept * c->d, c->codes + i * c->d, c->d * sizeof *c->codes);
        c->rows[kept] = c->rows[i];
        c->error[kept++] = c->error[i];
    }
    c->count = kept;
}

static esf_status join_neighbours(joining *j, size_t joins, esf_arena *arena) {
    const esf_clusters *c = j->clusters;
    esf_neighbours near = {.count = esf_min(NEIGHBOURS, c->count - 1)};
    near.index = ESF_NEW(arena, uint32_t, c->count, near.count);
    near.score = ESF_NEW(arena, float, c->count, near.count);
    j->parent = esf_forest_create(c->count, arena);
    j->changed = ESF_NEW(arena, uint32_t, c->count, 1);
    j->heap = ESF_NEW(arena, pair, c->count, near.count);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_neighbour_graph(c->codes, c->count, c->d, ESF_METRIC_EUCLIDEAN, j->context, &near));
    j->pairs = c->count * near.count;
    for (size_t i = 0; i < j->pairs; i++)
        j->heap[i] = weigh(j, (uint32_t)(i / near.count), near.index[i], near.score[i]);
    for (size_t i = j->pairs / 2; i-- > 0;)
        sift_down(j, i);
    join_cheapest(j, joins);
    close_ranks(j);
    return ESF_OK;
}

/* After many joins, the cheapest pair may no longer be among those that were neighbours. */
esf_status esf_join_clusters(esf_clusters *clusters, size_t wanted, const esf_tally *tally) {
    const esf_context *context = tally->context;
    const esf_context quiet = {.isa = context->isa, .threads = context->threads};
    while (clusters->count > wanted) {
        esf_arena arena = {0};
        const esf_status status =
            join_neighbours(&(joining){.clusters = clusters, .context = &quiet},
                            esf_min(clusters->count - wanted, clusters->count / 2), &arena);
        esf_arena_free(&arena);
        ESF_TRY(status);
    }
    for (size_t i = 0; i < clusters->count; i++)
        esf_fit_code_to_metric(clusters->codes + i * clusters->d, clusters->d, tally->metric);
    return ESF_OK;
}
