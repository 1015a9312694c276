#include "core/embedding/affinities.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/esfera/search.h"

#include <float.h>
#include <math.h>

enum {
    NEIGHBOURS = 10,
    NEWTON_STEPS = 5
};

/* The sum falls convexly with the rate, so Newton's method climbs to it from 0 and never passes it.
 * Where ties leave no such rate, the tied neighbours end up with all the weight. */
void esf_weigh_neighbours(const float *dist2, size_t count, float *weights) {
    const double nearest = sqrtf(fminf(dist2[0], FLT_MAX));
    const double wanted = fmax(1, esf_log((double)count + 1) / M_LN2);
    double rate = 0;
    for (int step = 0; step <= NEWTON_STEPS; step++) {
        double sum = 0, slope = 0;
        for (size_t i = 0; i < count; i++) {
            const double excess = sqrtf(fminf(dist2[i], FLT_MAX)) - nearest;
            weights[i] = (float)esf_exp(-rate * excess);
            sum += weights[i];
            slope += weights[i] * excess;
        }
        if (slope < DBL_EPSILON * sum * nearest || slope < FLT_MIN)
            return;
        rate += (sum - wanted) / slope;
    }
}

static size_t find(const uint32_t *items, size_t count, size_t wanted) {
    size_t place = 0;
    while (place < count && items[place] != wanted)
        place++;
    return place;
}

static void add_edge(const esf_affinities *graph, uint32_t *filled, size_t from, size_t to,
                     float weight) {
    const size_t edge = graph->first[from] + filled[from]++;
    graph->neighbour[edge] = (uint32_t)to;
    graph->weight[edge] = weight;
}

/* The fuzzy union: the chance that either of two rows has the other for a neighbour. */
static void unite(const esf_neighbours *nearest, const float *weights, uint32_t *filled,
                  const esf_affinities *graph) {
    const size_t k = nearest->count;
    for (size_t arc = 0; arc < graph->rows * k; arc++) {
        const size_t to = nearest->index[arc];
        graph->first[to + 1] += find(nearest->index + to * k, k, arc / k) == k;
    }
    for (size_t row = 0; row < graph->rows; row++)
        graph->first[row + 1] += graph->first[row] + (uint32_t)k;
    for (size_t arc = 0; arc < graph->rows * k; arc++) {
        const size_t from = arc / k, to = nearest->index[arc];
        const size_t back = find(nearest->index + to * k, k, from);
        const float own = weights[arc], returned = back < k ? weights[to * k + back] : 0;
        add_edge(graph, filled, from, to, own + returned - own * returned);
        if (back == k)
            add_edge(graph, filled, to, from, own);
    }
}

esf_status esf_affinities_find(const float *rows, size_t n, size_t d, const esf_context *context,
                               esf_arena *arena, esf_affinities *affinities) {
    const size_t k = esf_min(NEIGHBOURS, n - 1);
    const esf_neighbours nearest = {k, ESF_NEW(arena, uint32_t, n, k), ESF_NEW(arena, float, n, k)};
    float *weights = ESF_NEW(arena, float, n, k);
    uint32_t *filled = ESF_NEW(arena, uint32_t, n, 1);
    *affinities =
        (esf_affinities){n, ESF_NEW(arena, uint32_t, n + 1, 1), ESF_NEW(arena, uint32_t, n, 2 * k),
                         ESF_NEW(arena, float, n, 2 * k)};
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_neighbour_graph(rows, n, d, ESF_METRIC_EUCLIDEAN, context, &nearest));
    for (size_t row = 0; row < n; row++)
        esf_weigh_neighbours(nearest.score + row * k, k, weights + row * k);
    unite(&nearest, weights, filled, affinities);
    return ESF_OK;
}
