#include "core/networks/sphere/cover.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/esfera/search.h"
#include "core/networks/sphere/buckets.h"

#include <math.h>
#include <string.h>

/* How many eighths of the spheres stand after each round of births. */
static const size_t EIGHTHS_BORN[] = {1, 2, 4, 8};
enum {
    MOVES = 2 /* to the mean, each followed by a search; one more ends the growth */
};

typedef struct {
    const esf_points *points;
    const esf_context *context;
    esf_cover *cover;
    float *gap; /* each row's squared distance from the cover */
    uint32_t *new_winner;
    float *new_gap;
} growth;

/* One sweep with an even stride through the rows' squared distances: a row's chance of a birth
 * rises with its distance, so a small far class is sure of a sphere. */
static void give_birth(const growth *g, size_t births, esf_random *random) {
    const esf_points *points = g->points;
    double total = 0;
    for (size_t i = 0; i < points->n; i++)
        total += g->gap[i];
    const double stride = total / (double)births;
    const size_t limit = g->cover->count + births;
    double credit = stride * esf_random_uniform(random);
    for (size_t i = 0; i < points->n && g->cover->count < limit; i++) {
        credit += g->gap[i];
        if (credit < stride || g->gap[i] == 0)
            continue;
        credit = fmod(credit, stride);
        memcpy(g->cover->centres + g->cover->count++ * points->d, esf_point(points, i),
               points->d * sizeof(float));
    }
}

static esf_status search_from(const growth *g, size_t first) {
    const esf_points *points = g->points;
    const esf_matches matches = {.winner = g->new_winner, .score = g->new_gap};
    ESF_TRY(esf_search(points->values, points->n, g->cover->centres + first * points->d,
                       g->cover->count - first, points->d, ESF_METRIC_EUCLIDEAN, g->context,
                       &matches));
    for (size_t i = 0; i < points->n; i++) {
        const bool nearer = first == 0 || g->new_gap[i] < g->gap[i];
        g->cover->winner[i] = nearer ? g->new_winner[i] + (uint32_t)first : g->cover->winner[i];
        g->gap[i] = nearer ? g->new_gap[i] : g->gap[i];
    }
    return ESF_OK;
}

esf_status esf_label_means(const esf_points *points, const uint32_t *labels, size_t count,
                           float *means) {
    const size_t d = points->d;
    esf_arena arena = {0};
    double *sums = ESF_NEW(&arena, double, count, d + 1);
    if (!sums)
        return ESF_ERROR_MEMORY;
    for (size_t i = 0; i < points->n; i++) {
        double *sum = sums + labels[i] * (d + 1);
        for (size_t j = 0; j < d; j++)
            sum[j] += points->values[i * d + j];
        sum[d]++;
    }
    for (size_t label = 0; label < count; label++)
        for (size_t j = 0; j < d; j++)
            means[label * d + j] = (float)(sums[label * (d + 1) + j] / sums[label * (d + 1) + d]);
    esf_arena_free(&arena);
    return ESF_OK;
}

static esf_status move_to_means(const esf_points *points, esf_cover *cover) {
    ESF_TRY(esf_compact_labels(cover->winner, points->n, cover->count, &cover->count));
    return esf_label_means(points, cover->winner, cover->count, cover->centres);
}

static esf_status grow(const growth *g, size_t wanted, esf_random *random) {
    for (size_t i = 0; i < g->points->n; i++)
        g->gap[i] = 1;
    for (size_t round = 0; round < ESF_COUNT_OF(EIGHTHS_BORN); round++) {
        const size_t before = g->cover->count;
        const size_t after = esf_divide_up(wanted * EIGHTHS_BORN[round], 8);
        if (after > before)
            give_birth(g, after - before, random);
        if (g->cover->count > before)
            ESF_TRY(search_from(g, before));
    }
    for (size_t move = 0; move < MOVES; move++) {
        ESF_TRY(move_to_means(g->points, g->cover));
        ESF_TRY(search_from(g, 0));
    }
    return move_to_means(g->points, g->cover);
}

esf_status esf_cover_grow(const esf_points *points, size_t wanted, esf_random *random,
                          const esf_context *context, esf_arena *arena, esf_cover *cover) {
    wanted = esf_max(1, esf_min(wanted, points->n));
    *cover = (esf_cover){.centres = ESF_NEW(arena, float, wanted, points->d)};
    cover->winner = ESF_NEW(arena, uint32_t, points->n, 1);
    ESF_TRY(esf_arena_status(arena));
    esf_arena scratch = {0};
    growth g = {.points = points, .context = context, .cover = cover};
    g.gap = ESF_NEW(&scratch, float, points->n, 1);
    g.new_winner = ESF_NEW(&scratch, uint32_t, points->n, 1);
    g.new_gap = ESF_NEW(&scratch, float, points->n, 1);
    const esf_status status = scratch.failed ? ESF_ERROR_MEMORY : grow(&g, wanted, random);
    esf_arena_free(&scratch);
    return status;
}
