#include "core/search/grouping.h"

#include "core/base/isa.h"
#include "core/base/random.h"

#include <string.h>

enum {
    ROUNDS = 2
};

/* Groups that leave this much of the codes' spread within them overlap too much to be skipped. */
static const double SHAPELESS_SPREAD = 0.55;
/* More groups are not worth their cost for a spread that is tighter by less than this. */
static const double TOLERATED_SPREAD = 1.3;

typedef struct {
    const esf_exact_kernels *exact;
    const float *points;
    size_t k, d;
    float *nearest, *distance; /* for each code */
    double *spread;            /* after each seed: the sum of `nearest` */
    uint32_t *renumbered;
} clustering;

static double take_nearer(const clustering *work, bool first) {
    double sums[4] = {0};
    for (size_t i = 0; i < work->k; i++)
        work->nearest[i] =
            first || work->distance[i] < work->nearest[i] ? work->distance[i] : work->nearest[i];
    for (size_t i = 0; i < work->k; i += 4)
        for (size_t part = 0; part < 4; part++)
            sums[part] += work->nearest[i + part];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/* Each seed is drawn with a chance that rises with its squared distance from the earlier ones. */
static size_t seed_centres(const clustering *work, size_t most, float *centres) {
    esf_random random = esf_random_stream(0, "search groups", 0);
    size_t chosen = 0;
    for (size_t count = 0; count < most; count++) {
        float *centre = centres + count * work->d;
        memcpy(centre, work->points + chosen * work->d, work->d * sizeof *centre);
        work->exact->scores(&(esf_pairing){centre, work->points, 1, work->k, work->d, false},
                            work->distance);
        work->spread[count] = take_nearer(work, count == 0);
        double left = esf_random_uniform(&random) * work->spread[count];
        for (chosen = 0; chosen + 1 < work->k && left >= work->nearest[chosen]; chosen++)
            left -= work->nearest[chosen];
    }
    const double tightest = work->spread[most - 1];
    if (tightest >= SHAPELESS_SPREAD * work->spread[0])
        return 0;
    size_t count = 1;
    while (work->spread[count - 1] > TOLERATED_SPREAD * tightest)
        count++;
    return count;
}

static void move_centres(const clustering *work, esf_grouping *groups) {
    const size_t d = work->d;
    work->exact->rank(
        &(esf_pairing){work->points, groups->centres, work->k, groups->count, d, false},
        &(esf_ranking){groups->group_of_code, work->distance, NULL, NULL});
    memset(groups->size, 0, groups->count * sizeof *groups->size);
    for (size_t i = 0; i < work->k; i++)
        groups->size[groups->group_of_code[i]]++;
    size_t kept = 0;
    for (size_t group = 0; group < groups->count; group++) {
        work->renumbered[group] = (uint32_t)kept;
        groups->size[kept] = groups->size[group];
        kept += groups->size[kept] > 0;
    }
    groups->count = kept;
    memset(groups->centres, 0, kept * d * sizeof *groups->centres);
    for (size_t i = 0; i < work->k; i++) {
        const uint32_t group = groups->group_of_code[i] =
            work->renumbered[groups->group_of_code[i]];
        const float share = 1 / (float)groups->size[group];
        for (size_t j = 0; j < d; j++)
            groups->centres[group * d + j] += work->points[i * d + j] * share;
    }
}

esf_grouping esf_group_codes(const esf_plan *plan, const esf_screen *screen, size_t most) {
    esf_arena *arena = plan->temporary;
    const size_t k = screen->k;
    const clustering work = {ESF_KERNELS(esf_exact_kernels, plan->context->isa),
                             screen->points,
                             k,
                             screen->columns,
                             ESF_NEW(arena, float, k + 3, 1),
                             ESF_NEW(arena, float, k, 1),
                             ESF_NEW(arena, double, most, 1),
                             ESF_NEW(arena, uint32_t, most, 1)};
    esf_grouping groups = {0, ESF_NEW(arena, float, most, screen->columns),
                           ESF_NEW(arena, uint32_t, k, 1), ESF_NEW(arena, uint32_t, most, 1)};
    if (!arena->failed)
        groups.count = seed_centres(&work, most, groups.centres);
    for (size_t round = 0; groups.count > 0 && round < ROUNDS; round++)
        move_centres(&work, &groups);
    return groups;
}
