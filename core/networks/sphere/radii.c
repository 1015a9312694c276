/* Radii by conformal calibration.
 *
 * A sphere's usual distance is the geometric mean of its rows', which leans on that of its class,
 * as that does on the whole table's. A row's excess is its distance over the usual one that the
 * other rows give. One factor turns usual distances into radii: the excess that nearly all rows
 * stay within, not counting those beyond a Tukey fence or a gap as wide as the quartiles' span,
 * since the table may have more outliers than the share allows. Then all is done again without the
 * rows outside, which had widened their spheres. Rows that lie on their centre are copies, and say
 * nothing about distances. */
#include "core/networks/sphere/radii.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/networks/sphere/constants.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Of the logarithms of distances. */
typedef struct {
    double sum, rows;
} tally;

typedef struct {
    const esf_arrivals *arrivals;
    double *log_distance;
    tally *of_unit, *of_class, of_all;
    float *excess;
    uint32_t *order;
} calibration;

static tally share_of(const calibration *c, const bool *outside, size_t row) {
    return outside[row] || c->arrivals->distance2[row] == 0 ? (tally){0, 0}
                                                            : (tally){c->log_distance[row], 1};
}

static void add(tally *to, tally share) {
    *to = (tally){to->sum + share.sum, to->rows + share.rows};
}

static void count_rows(calibration *c, const bool *outside) {
    const esf_arrivals *a = c->arrivals;
    memset(c->of_unit, 0, a->units * sizeof *c->of_unit);
    memset(c->of_class, 0, a->classes * sizeof *c->of_class);
    c->of_all = (tally){0, 0};
    for (size_t row = 0; row < a->n; row++) {
        const tally share = share_of(c, outside, row);
        add(&c->of_unit[a->unit[row]], share);
        add(&c->of_class[a->unit_class[a->unit[row]]], share);
        add(&c->of_all, share);
    }
}

static double leaning_mean(tally own, tally without, double prior) {
    return (own.sum - without.sum + PRIOR_ROWS * prior) / (own.rows - without.rows + PRIOR_ROWS);
}

/* Scattered outliers may have been found as small classes, so those are no wider than the table. */
static double usual_distance(const calibration *c, size_t unit, tally without) {
    if (c->of_all.rows == without.rows)
        return 0;
    const tally class = c->of_class[c->arrivals->unit_class[unit]];
    const double of_all = (c->of_all.sum - without.sum) / (c->of_all.rows - without.rows);
    const double own =
        leaning_mean(c->of_unit[unit], without, leaning_mean(class, without, of_all));
    return esf_exp(class.rows < NEIGHBOURS ? fmin(own, of_all) : own);
}

double esf_tukey_fence(double lower, double upper, double spans) {
    return upper > lower ? upper * esf_pow(upper / lower, spans) : upper;
}

/* At least 1, which is the usual distance itself. */
static double choose_factor(const calibration *c) {
    const size_t n = c->arrivals->n;
    size_t copies = 0;
    while (copies < n - 1 && c->excess[c->order[copies]] == 0)
        copies++;
    size_t tame = copies + 3 * (n - 1 - copies) / 4 + 1;
    const double lower = c->excess[c->order[copies + (n - 1 - copies) / 4]];
    const double upper = c->excess[c->order[tame - 1]];
    const double fence = esf_tukey_fence(lower, upper, FAR_FENCE);
    const double span = upper > lower ? upper / lower : 1;
    while (tame < n &&
           c->excess[c->order[tame]] <= fmin(fence, span * c->excess[c->order[tame - 1]]))
        tame++;
    const size_t rank = esf_min(tame - 1, (size_t)(INSIDE_SHARE * (double)(n + 1)));
    const float factor = c->excess[c->order[rank]];
    return factor > 1 && factor < FLT_MAX ? factor : 1;
}

static esf_status calibrate(calibration *c, float *radius, bool *outside) {
    const esf_arrivals *a = c->arrivals;
    count_rows(c, outside);
    for (size_t row = 0; row < a->n; row++) {
        const double distance = sqrt((double)a->distance2[row]);
        const double usual = usual_distance(c, a->unit[row], share_of(c, outside, row));
        c->excess[row] = distance == 0 ? 0 : (float)fmin(distance / usual, FLT_MAX);
    }
    ESF_TRY(esf_sort_order(c->excess, a->n, c->order));
    const double factor = choose_factor(c);
    for (size_t row = 0; row < a->n; row++)
        outside[row] = c->excess[row] > factor;
    for (size_t unit = 0; unit < a->units; unit++)
        radius[unit] = (float)fmin(factor * usual_distance(c, unit, (tally){0, 0}), FLT_MAX);
    return ESF_OK;
}

/* Where distances have a heavy tail the factor is large, and would blow the wider spheres up far
 * beyond any row. */
static esf_status trim_radii(const calibration *c, const bool *outside, esf_arena *arena,
                             float *radius) {
    const esf_arrivals *a = c->arrivals;
    float *farthest = ESF_NEW(arena, float, a->units, 1);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_sort_order(a->distance2, a->n, c->order));
    for (size_t rank = 0; rank < a->n; rank++)
        if (!outside[c->order[rank]])
            farthest[a->unit[c->order[rank]]] = sqrtf(a->distance2[c->order[rank]]);
    const double common = sqrtf(a->distance2[c->order[(size_t)(INSIDE_SHARE * (double)a->n)]]);
    for (size_t unit = 0; unit < a->units; unit++) {
        const double own = fmax(farthest[unit], usual_distance(c, unit, (tally){0, 0}));
        radius[unit] = (float)fmax(FLT_MIN, fmin(radius[unit], fmax(common, FAR_FENCE * own)));
    }
    return ESF_OK;
}

esf_status esf_fit_radii(const esf_arrivals *arrivals, esf_arena *arena, float *radius,
                         bool *outside) {
    const size_t n = arrivals->n;
    calibration c = {.arrivals = arrivals, .log_distance = ESF_NEW(arena, double, n, 1)};
    c.of_unit = ESF_NEW(arena, tally, arrivals->units, 1);
    c.of_class = ESF_NEW(arena, tally, arrivals->classes, 1);
    c.excess = ESF_NEW(arena, float, n, 1);
    c.order = ESF_NEW(arena, uint32_t, n, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t row = 0; row < n; row++) {
        c.log_distance[row] = esf_log(arrivals->distance2[row]) / 2;
        outside[row] = false;
    }
    ESF_TRY(calibrate(&c, radius, outside));
    ESF_TRY(calibrate(&c, radius, outside));
    return trim_radii(&c, outside, arena, radius);
}
