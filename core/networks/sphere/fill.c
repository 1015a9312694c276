/* Hot-deck imputation. The donors are the fullest rows, and give only cells that they really have,
 * so no guess breeds another. A row first copies from its nearest donors, which settles the class
 * that it will lie in. Then each cell is drawn afresh from any donor near that place, or the rows
 * would huddle around the few donors. */
#include "core/networks/sphere/fill.h"

#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/gaps.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/esfera/search.h"
#include "core/networks/sphere/constants.h"
#include "core/networks/sphere/points.h"

#include <math.h>

typedef struct {
    esf_points given; /* with its missing cells */
    float *filled;
    uint32_t *donors;
    size_t donor_count;
    float *donor_rows;
    esf_neighbours near; /* the donors of each row */
} filling;

/* Chance decides among rows that are equally full. */
static esf_status choose_donors(filling *f, esf_random *random, esf_arena *arena) {
    const size_t n = f->given.n;
    float *missing = ESF_NEW(arena, float, n, 1);
    f->donors = ESF_NEW(arena, uint32_t, n, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t row = 0; row < n; row++) {
        missing[row] = (float)esf_random_uniform(random);
        for (size_t j = 0; j < f->given.d; j++)
            missing[row] += isnan(esf_point(&f->given, row)[j]) ? 1 : 0;
    }
    f->donor_count = esf_min(n, esf_max(n / DONOR_ONE_IN, DONOR_ONE_IN * NEIGHBOURS));
    return esf_sort_order(missing, n, f->donors);
}

/* Donors are tried from a random one on, or without `random` from the nearest. A cell that none of
 * them has stays as it was. */
static esf_status fill_from_donors(const filling *f, const float *queries, esf_random *random,
                                   const esf_context *context) {
    const size_t n = f->given.n, d = f->given.d, k = f->near.count;
    esf_gather_points(&(esf_points){f->filled, n, d}, f->donors, f->donor_count, f->donor_rows);
    ESF_TRY(esf_search_k(queries, n, f->donor_rows, f->donor_count, d, ESF_METRIC_EUCLIDEAN,
                         context, &f->near));
    for (size_t row = 0; row < n; row++) {
        const uint32_t *near = f->near.index + row * k;
        for (size_t j = 0; j < d; j++) {
            float value = esf_point(&f->given, row)[j];
            const size_t start = random && isnan(value) ? esf_random_below(random, k) : 0;
            for (size_t i = 0; isnan(value) && i < k; i++)
                value = esf_point(&f->given, f->donors[near[(start + i) % k]])[j];
            if (!isnan(value))
                f->filled[row * d + j] = value;
        }
    }
    return ESF_OK;
}

static esf_status fill(float *rows, size_t n, size_t d, esf_random *random,
                       const esf_context *context, esf_arena *arena) {
    filling f = {.given = {esf_arena_copy(arena, rows, n * d, sizeof *rows), n, d}, .filled = rows};
    ESF_TRY(choose_donors(&f, random, arena));
    f.donor_rows = ESF_NEW(arena, float, f.donor_count, d);
    f.near.count = esf_min((size_t)sqrt((double)f.donor_count), NEIGHBOURS);
    f.near.index = ESF_NEW(arena, uint32_t, n, f.near.count);
    float *mean = ESF_NEW(arena, float, d, 1);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_column_means(rows, n, d, mean));
    for (float *row = rows; row < rows + n * d; row += d)
        for (size_t j = 0; j < d; j++)
            row[j] = isnan(row[j]) ? mean[j] : row[j];
    ESF_TRY(fill_from_donors(&f, f.given.values, NULL, context));
    return fill_from_donors(&f, rows, random, context);
}

esf_status esf_fill_missing(float *rows, size_t n, size_t d, esf_random *random,
                            const esf_context *context) {
    bool any = false;
    for (size_t cell = 0; cell < n * d; cell++)
        any |= isnan(rows[cell]) != 0;
    esf_arena arena = {0};
    const esf_status status = any ? fill(rows, n, d, random, context, &arena) : ESF_OK;
    esf_arena_free(&arena);
    return status;
}
