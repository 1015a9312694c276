#include "core/numeric/seeding.h"

#include "core/base/error.h"
#include "core/base/gaps.h"
#include "core/esfera/search.h"

#include <math.h>

esf_status esf_seeding_begin(esf_seeding *s, esf_arena *arena) {
    s->dist2 = ESF_NEW(arena, float, s->n, 1);
    s->cumulated = ESF_NEW(arena, double, s->n, 1);
    s->mean = ESF_NEW(arena, float, s->d, 1);
    s->new_dist2 = ESF_NEW(arena, float, s->n, 1);
    s->winner = ESF_NEW(arena, uint32_t, s->n, 1);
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

esf_status esf_seeding_draw(esf_seeding *s, size_t count) {
    float *codes = s->codes + s->count * s->d;
    for (size_t i = 0; i < count; i++)
        draw_code(s, codes + i * s->d);
    ESF_TRY(esf_search(s->rows, s->n, codes, count, s->d, ESF_METRIC_EUCLIDEAN, s->context,
                       &(esf_matches){.winner = s->winner, .score = s->new_dist2}));
    double sum = 0;
    for (size_t row = 0; row < s->n; row++) {
        s->dist2[row] = s->new_dist2[row] < s->dist2[row] ? s->new_dist2[row] : s->dist2[row];
        sum += s->dist2[row];
        s->cumulated[row] = sum;
    }
    s->count += count;
    return ESF_OK;
}
