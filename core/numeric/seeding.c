#include "core/numeric/seeding.h"

#include "core/base/call.h"
#include "core/base/gaps.h"
#include "core/base/numbers.h"
#include "core/esfera/search.h"

#include <math.h>
#include <string.h>

enum {
    CANDIDATES = 4,
    /* A code that is chosen alone costs a pass over the rows, so later ones come in rounds. */
    FEWEST_CHOSEN_ALONE = 32,
    MOST_CHOSEN_ALONE = 192,
    CELLS_READ_FOR_THEM = 1 << 26,
    CODES_FOR_ONE_MORE_A_ROUND = 8
};

esf_status esf_seeding_begin(esf_seeding *s, esf_arena *arena) {
    s->winner = ESF_NEW(arena, uint32_t, s->n, 1);
    s->dist2 = ESF_NEW(arena, float, s->n, 1);
    s->cumulated = ESF_NEW(arena, double, s->n, 1);
    s->mean = ESF_NEW(arena, float, s->d, 1);
    s->candidates = ESF_NEW(arena, float, CANDIDATES, s->d);
    s->new_dist2 = ESF_NEW(arena, float, s->n, CANDIDATES);
    s->new_winner = ESF_NEW(arena, uint32_t, s->n, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t row = 0; row < s->n; row++) {
        s->dist2[row] = INFINITY;
        s->cumulated[row] = (double)row + 1;
    }
    return esf_column_means(s->rows, s->n, s->d, s->mean);
}

static void draw_code(const esf_seeding *s, float *code) {
    size_t low = 0;
    size_t high = s->n - 1;
    const double target = esf_random_uniform(s->random) * s->cumulated[high];
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (s->cumulated[middle] > target)
            high = middle;
        else
            low = middle + 1;
    }
    const float *cells = s->rows + low * s->d;
    for (size_t j = 0; j < s->d; j++)
        code[j] = isnan(cells[j]) ? s->mean[j] : cells[j];
}

static float smaller(float a, float b) {
    return a < b ? a : b;
}

static size_t best_candidate(const esf_seeding *s) {
    double error[CANDIDATES] = {0};
    for (size_t row = 0; row < s->n; row++)
        for (size_t candidate = 0; candidate < CANDIDATES; candidate++)
            error[candidate] += smaller(s->new_dist2[row * CANDIDATES + candidate], s->dist2[row]);
    size_t best = 0;
    for (size_t candidate = 1; candidate < CANDIDATES; candidate++)
        best = error[candidate] < error[best] ? candidate : best;
    return best;
}

/* `dist2`, `stride` apart, are the rows' squared distances from the nearest of `count` new codes.
 */
static void adopt(esf_seeding *s, size_t count, const float *dist2, size_t stride) {
    const uint32_t first = (uint32_t)s->count;
    double sum = 0;
    for (size_t row = 0; row < s->n; row++) {
        const uint32_t nearer = dist2[row * stride] < s->dist2[row];
        s->winner[row] += nearer * (first + (count > 1 ? s->new_winner[row] : 0) - s->winner[row]);
        s->dist2[row] = smaller(dist2[row * stride], s->dist2[row]);
        sum += s->dist2[row];
        s->cumulated[row] = sum;
    }
    s->count += count;
}

static esf_status choose_one(esf_seeding *s) {
    for (size_t candidate = 0; candidate < CANDIDATES; candidate++)
        draw_code(s, s->candidates + candidate * s->d);
    ESF_TRY(esf_scores(s->rows, s->n, s->candidates, CANDIDATES, s->d, ESF_METRIC_EUCLIDEAN,
                       s->context, s->new_dist2));
    const size_t best = best_candidate(s);
    memcpy(s->codes + s->count * s->d, s->candidates + best * s->d, s->d * sizeof *s->codes);
    adopt(s, 1, s->new_dist2 + best, CANDIDATES);
    return ESF_OK;
}

esf_status esf_seeding_draw(esf_seeding *s, size_t count) {
    float *codes = s->codes + s->count * s->d;
    for (size_t i = 0; i < count; i++)
        draw_code(s, codes + i * s->d);
    ESF_TRY(esf_search(s->rows, s->n, codes, count, s->d, ESF_METRIC_EUCLIDEAN, s->context,
                       &(esf_matches){.winner = s->new_winner, .score = s->new_dist2}));
    adopt(s, count, s->new_dist2, 1);
    return ESF_OK;
}

esf_status esf_seeding_fill(esf_seeding *s, size_t total) {
    const size_t affordable = CELLS_READ_FOR_THEM / esf_max(s->n * s->d, 1);
    const size_t alone = esf_clamp(affordable, FEWEST_CHOSEN_ALONE, MOST_CHOSEN_ALONE);
    while (s->count < total) {
        const size_t count =
            s->count < alone ? 1 : esf_min(total - s->count, s->count / CODES_FOR_ONE_MORE_A_ROUND);
        ESF_TRY(count == 1 ? choose_one(s) : esf_seeding_draw(s, count));
        ESF_TRY(esf_progress(s->context, "seed", s->count, total));
    }
    return ESF_OK;
}
