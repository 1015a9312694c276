#include "core/search/grouping.h"

#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/esfera/search.h"
#include "core/search/sieve.h"

#include <string.h>

enum {
    AT_ONCE = 6, /* centres that meet the codes together: one tile of the screen */
    FEW_COLUMNS = 8,
    CHUNK = 64 /* codes whose distances are totalled together, to draw seeds quickly */
};

/* Groups that leave this much of the codes' spread within them overlap too much to be skipped. */
static const double SHAPELESS_SPREAD = 0.55;
/* More groups are not worth their cost for a spread that is tighter by less than this. */
static const double TOLERATED_SPREAD = 1.4;

typedef struct {
    const esf_screen *screen;
    esf_quantised centres; /* AT_ONCE of them */
    esf_sheet sheet;
    float *nearest;      /* for each code: half the squared distance to its centre */
    float *chunk_totals; /* of `nearest` */
    double *spread;      /* the total of `nearest`, after each AT_ONCE seeds */
    uint32_t *renumbered;
} clustering;

static void meet_seeds(clustering *work, const float *seeds) {
    const esf_screen *screen = work->screen;
    screen->kernels->quantise(seeds, screen->columns, screen->origin, screen->packed.step,
                              &work->centres);
    screen->kernels->estimate_all(&work->centres, &screen->packed, &work->sheet, (esf_upcoming){0});
    float *restrict nearest = work->nearest;
    const size_t k = screen->k;
    for (size_t c = 0; c < AT_ONCE; c++) {
        const float *estimates = work->sheet.estimates + c * work->sheet.stride;
        const float own = work->centres.length[c] * work->centres.length[c] / 2;
        for (size_t i = 0; i < k; i++) {
            const float distance = fabsf(estimates[i] + own);
            nearest[i] = distance < nearest[i] ? distance : nearest[i];
        }
    }
}

static double total_spread(const clustering *work) {
    double total = 0;
    for (size_t chunk = 0; chunk * CHUNK < work->screen->k; chunk++) {
        float sums[4] = {0};
        for (size_t i = chunk * CHUNK; i < (chunk + 1) * CHUNK; i += 4)
            for (size_t part = 0; part < 4; part++)
                sums[part] += work->nearest[i + part];
        total += work->chunk_totals[chunk] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    return total;
}

/* The code at this running total of `nearest`. */
static size_t code_at(const clustering *work, double total) {
    const size_t k = work->screen->k;
    size_t code = 0;
    for (; code + CHUNK < k && total >= work->chunk_totals[code / CHUNK]; code += CHUNK)
        total -= work->chunk_totals[code / CHUNK];
    for (; code + 1 < k && total >= work->nearest[code]; code++)
        total -= work->nearest[code];
    return code;
}

/* Seeds are drawn with a chance that rises with their squared distance from the earlier ones. */
static size_t seed_centres(clustering *work, size_t rounds, const esf_grouping *groups) {
    const esf_screen *screen = work->screen;
    for (size_t i = 0; i < screen->k; i++)
        work->nearest[i] = screen->quantised.length[i] * screen->quantised.length[i];
    const double whole = total_spread(work);
    esf_random random = esf_random_stream(0, "search groups", 0);
    for (size_t round = 0; round < rounds; round++) {
        const double total = round > 0 ? work->spread[round - 1] : whole;
        for (size_t seed = 0; seed < AT_ONCE; seed++) {
            const size_t code =
                code_at(work, total * ((double)seed + esf_random_uniform(&random)) / AT_ONCE);
            memcpy(groups->centres + (round * AT_ONCE + seed) * screen->columns,
                   screen->points + code * screen->columns, screen->columns * sizeof(float));
        }
        meet_seeds(work, groups->centres + round * AT_ONCE * screen->columns);
        work->spread[round] = total_spread(work);
    }
    const double tightest = work->spread[rounds - 1];
    size_t enough = 1;
    while (work->spread[enough - 1] > TOLERATED_SPREAD * tightest)
        enough++;
    return tightest < SHAPELESS_SPREAD * whole ? enough * AT_ONCE : 0;
}

static void drop_empty_groups(const clustering *work, esf_grouping *groups) {
    const size_t k = work->screen->k;
    memset(groups->size, 0, groups->count * sizeof *groups->size);
    for (size_t i = 0; i < k; i++)
        groups->size[groups->group_of_code[i]]++;
    size_t kept = 0;
    for (size_t group = 0; group < groups->count; group++) {
        work->renumbered[group] = (uint32_t)kept;
        groups->size[kept] = groups->size[group];
        kept += groups->size[kept] > 0;
    }
    groups->count = kept;
    for (size_t i = 0; i < k; i++)
        groups->group_of_code[i] = work->renumbered[groups->group_of_code[i]];
}

static bool move_centres(const clustering *work, const esf_context *context, esf_grouping *groups) {
    const esf_screen *screen = work->screen;
    const size_t d = screen->columns;
    if (esf_search(screen->points, screen->k, groups->centres, groups->count, d,
                   ESF_METRIC_EUCLIDEAN, context,
                   &(esf_matches){.winner = groups->group_of_code}) != ESF_OK)
        return false;
    drop_empty_groups(work, groups);
    memset(groups->centres, 0, groups->count * d * sizeof *groups->centres);
    for (size_t i = 0; i < screen->k; i++) {
        const uint32_t group = groups->group_of_code[i];
        const float share = 1 / (float)groups->size[group];
        for (size_t j = 0; j < d; j++)
            groups->centres[group * d + j] += screen->points[i * d + j] * share;
    }
    return true;
}

esf_grouping esf_group_codes(const esf_plan *plan, const esf_screen *screen, size_t most) {
    esf_arena *arena = plan->temporary;
    const size_t k = screen->k;
    const size_t rounds = esf_divide_up(most, AT_ONCE);
    clustering work = {screen,
                       esf_screen_quantise_points(screen, screen->points, AT_ONCE, 1, arena),
                       esf_new_sheet(arena, screen, screen->packed.blocks, AT_ONCE),
                       ESF_NEW(arena, float, k + CHUNK, 1),
                       ESF_NEW(arena, float, k / CHUNK + 1, 1),
                       ESF_NEW(arena, double, rounds, 1),
                       ESF_NEW(arena, uint32_t, rounds, AT_ONCE)};
    esf_grouping groups = {0, ESF_NEW(arena, float, rounds *AT_ONCE, screen->columns),
                           ESF_NEW(arena, uint32_t, k, 1),
                           ESF_NEW(arena, uint32_t, rounds, AT_ONCE)};
    if (!arena->failed)
        groups.count = seed_centres(&work, rounds, &groups);
    /* Only in few columns do groups touch, so that their shapes are worth more rounds. */
    for (size_t round = 0; groups.count > 0 && round < (screen->columns <= FEW_COLUMNS ? 4U : 2U);
         round++)
        if (!move_centres(&work, plan->context, &groups))
            groups.count = 0;
    return groups;
}
