#include "core/numeric/seeding.h"

#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/esfera/search.h"

#include <math.h>
#include <string.h>

enum {
    CANDIDATES = 4,
    /* A code that is chosen alone costs a pass over the sample, so later ones come in rounds. */
    FEWEST_CHOSEN_ALONE = 32,
    MOST_CHOSEN_ALONE = 192,
    CELLS_READ_FOR_THEM = 1 << 26,
    CODES_FOR_ONE_MORE_A_ROUND = 8
};

typedef struct {
    const esf_sample *sample;
    esf_random random;
    float *gap;         /* each row's squared distance from its nearest code */
    double *gap_so_far; /* the running sum of that */
    float *candidates, *scores;
    uint32_t *nearest;
} seeding;

static size_t draw_row(seeding *s) {
    size_t low = 0;
    size_t high = s->sample->n - 1;
    const double target = esf_random_uniform(&s->random) * s->gap_so_far[high];
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (s->gap_so_far[middle] > target)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static float smaller(float a, float b) {
    return a < b ? a : b;
}

static size_t best_candidate(const seeding *s) {
    double error[CANDIDATES] = {0};
    for (size_t row = 0; row < s->sample->n; row++)
        for (size_t candidate = 0; candidate < CANDIDATES; candidate++)
            error[candidate] += smaller(s->scores[row * CANDIDATES + candidate], s->gap[row]);
    size_t best = 0;
    for (size_t candidate = 1; candidate < CANDIDATES; candidate++)
        best = error[candidate] < error[best] ? candidate : best;
    return best;
}

/* `scores`, `stride` apart, are the rows' squared distances from new codes. */
static void adopt(seeding *s, const float *scores, size_t stride) {
    double sum = 0;
    for (size_t row = 0; row < s->sample->n; row++) {
        s->gap[row] = smaller(scores[row * stride], s->gap[row]);
        sum += s->gap[row];
        s->gap_so_far[row] = sum;
    }
}

static esf_status choose_one(seeding *s, const esf_context *context, float *code) {
    const size_t d = s->sample->d;
    for (size_t candidate = 0; candidate < CANDIDATES; candidate++)
        esf_sample_code(s->sample, draw_row(s), s->candidates + candidate * d);
    ESF_TRY(esf_scores(s->sample->rows, s->sample->n, s->candidates, CANDIDATES, d,
                       ESF_METRIC_EUCLIDEAN, context, s->scores));
    const size_t best = best_candidate(s);
    memcpy(code, s->candidates + best * d, d * sizeof *code);
    adopt(s, s->scores + best, CANDIDATES);
    return ESF_OK;
}

static esf_status draw_many(seeding *s, size_t count, const esf_context *context, float *codes) {
    const size_t d = s->sample->d;
    for (size_t i = 0; i < count; i++)
        esf_sample_code(s->sample, draw_row(s), codes + i * d);
    ESF_TRY(esf_search(s->sample->rows, s->sample->n, codes, count, d, ESF_METRIC_EUCLIDEAN,
                       context, &(esf_matches){.winner = s->nearest, .score = s->scores}));
    adopt(s, s->scores, 1);
    return ESF_OK;
}

static esf_status seed_all(seeding *s, size_t units, const esf_context *context, float *codes) {
    for (size_t row = 0; row < s->sample->n; row++) {
        s->gap[row] = INFINITY;
        s->gap_so_far[row] = (double)row + 1;
    }
    const size_t affordable = CELLS_READ_FOR_THEM / esf_max(s->sample->n * s->sample->d, 1);
    const size_t alone = esf_clamp(affordable, FEWEST_CHOSEN_ALONE, MOST_CHOSEN_ALONE);
    for (size_t placed = 0; placed < units;) {
        float *next = codes + placed * s->sample->d;
        const size_t count =
            placed < alone ? 1 : esf_min(units - placed, placed / CODES_FOR_ONE_MORE_A_ROUND);
        ESF_TRY(count == 1 ? choose_one(s, context, next) : draw_many(s, count, context, next));
        placed += count;
        ESF_TRY(esf_progress(context, "seed", placed, units));
    }
    return ESF_OK;
}

esf_status esf_seed_codes(const esf_sample *sample, size_t units, uint64_t seed,
                          const esf_context *context, float *codes) {
    esf_arena arena = {0};
    seeding s = {.sample = sample, .random = esf_random_stream(seed, "seeding", 0)};
    s.gap = ESF_NEW(&arena, float, sample->n, 1);
    s.gap_so_far = ESF_NEW(&arena, double, sample->n, 1);
    s.candidates = ESF_NEW(&arena, float, CANDIDATES, sample->d);
    s.scores = ESF_NEW(&arena, float, sample->n, CANDIDATES);
    s.nearest = ESF_NEW(&arena, uint32_t, sample->n, 1);
    const esf_status status = arena.failed ? ESF_ERROR_MEMORY : seed_all(&s, units, context, codes);
    esf_arena_free(&arena);
    return status;
}
