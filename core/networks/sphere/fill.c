#include "core/networks/sphere/fill.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/esfera/search.h"
#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/cover.h"

#include <math.h>

enum {
    ROUNDS = 3,
    FULLEST_ONE_IN = 5,
    ROWS_A_SPHERE = 12,
    MOST_SPHERES = 256
};

typedef struct {
    const float *given; /* with its missing cells */
    float *filled;
    size_t n, d;
    uint32_t *sphere;
    float *donors;
} filling;

/* Where no row of a sphere has the column, the cells stay as they were. */
static void fill_column(const filling *f, const uint32_t *members, size_t count, size_t column,
                        esf_random *random) {
    size_t donors = 0;
    for (size_t i = 0; i < count; i++) {
        f->donors[donors] = f->given[members[i] * f->d + column];
        donors += isnan(f->donors[donors]) ? 0 : 1;
    }
    for (size_t i = 0; donors > 0 && donors < count && i < count; i++)
        if (isnan(f->given[members[i] * f->d + column]))
            f->filled[members[i] * f->d + column] = f->donors[esf_random_below(random, donors)];
}

static esf_status fill_within(const filling *f, size_t spheres, esf_random *random,
                              esf_arena *arena) {
    esf_buckets buckets;
    ESF_TRY(esf_bucket_rows(f->sphere, f->n, spheres, arena, &buckets));
    for (size_t sphere = 0; sphere < spheres; sphere++)
        for (size_t j = 0; j < f->d; j++)
            fill_column(f, buckets.members + buckets.first[sphere],
                        esf_bucket_size(&buckets, sphere), j, random);
    return ESF_OK;
}

/* Spheres grown on rows that are mostly guesses would keep those guesses alive, so only the fullest
 * rows take part: all that are complete, and at least a fifth. */
static esf_status order_by_fullness(const filling *f, esf_arena *arena, uint32_t *order,
                                    size_t *fullest) {
    float *missing = ESF_NEW(arena, float, f->n, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t row = 0; row < f->n; row++)
        for (size_t j = 0; j < f->d; j++)
            missing[row] += isnan(f->given[row * f->d + j]) ? 1 : 0;
    ESF_TRY(esf_sort_order(missing, f->n, order));
    *fullest = esf_divide_up(f->n, FULLEST_ONE_IN);
    while (*fullest < f->n && missing[order[*fullest]] == missing[order[*fullest - 1]])
        ++*fullest;
    return ESF_OK;
}

/* The first guesses come from all rows; each round draws better ones from the rows of the sphere
 * that is nearest in the cells that a row has. */
static esf_status fill(const filling *f, esf_random *random, const esf_context *context,
                       esf_arena *arena) {
    for (size_t cell = 0; cell < f->n * f->d; cell++)
        f->filled[cell] = isnan(f->given[cell]) ? 0 : f->given[cell];
    ESF_TRY(fill_within(f, 1, random, arena));
    uint32_t *order = ESF_NEW(arena, uint32_t, f->n, 1);
    size_t count = 0;
    ESF_TRY(order_by_fullness(f, arena, order, &count));
    float *fullest = ESF_NEW(arena, float, count, f->d);
    ESF_TRY(esf_arena_status(arena));
    const size_t most = esf_min(f->n / ROWS_A_SPHERE, MOST_SPHERES);
    for (size_t round = 1; round <= ROUNDS; round++) {
        esf_gather_points(&(esf_points){f->filled, f->n, f->d}, order, count, fullest);
        esf_cover cover;
        ESF_TRY(esf_cover_grow(&(esf_points){fullest, count, f->d}, most >> (ROUNDS - round),
                               random, context, arena, &cover));
        ESF_TRY(esf_search(f->given, f->n, cover.centres, cover.count, f->d, ESF_METRIC_EUCLIDEAN,
                           context, &(esf_matches){.winner = f->sphere}));
        ESF_TRY(fill_within(f, cover.count, random, arena));
    }
    return ESF_OK;
}

esf_status esf_fill_missing(float *rows, size_t n, size_t d, esf_random *random,
                            const esf_context *context) {
    size_t missing = 0;
    for (size_t cell = 0; cell < n * d; cell++)
        missing += isnan(rows[cell]) ? 1 : 0;
    if (missing == 0)
        return ESF_OK;
    esf_arena arena = {0};
    filling f = {.given = esf_arena_copy(&arena, rows, n * d, sizeof *rows), .n = n, .d = d};
    f.filled = rows;
    f.sphere = ESF_NEW(&arena, uint32_t, n, 1);
    f.donors = ESF_NEW(&arena, float, n, 1);
    const esf_status status = arena.failed ? ESF_ERROR_MEMORY : fill(&f, random, context, &arena);
    esf_arena_free(&arena);
    return status;
}
