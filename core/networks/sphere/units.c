#include "core/networks/sphere/units.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/esfera/search.h"
#include "core/networks/sphere/buckets.h"

#include <math.h>
#include <string.h>

/* The share of fresh ordinary rows that should fall inside their sphere. */
static const double INSIDE_SHARE = 0.99;
/* A sphere's size leans on its class's usual one as if that were so many more rows. */
static const double CLASS_ROWS = 8;
/* In usual distances. It keeps a radius finite. */
static const double MOST_EXCESS = 1e6;

typedef struct {
    const esf_points *rows;
    const esf_classes *classes;
    size_t count;
    uint32_t *unit_of_row;
    float *codes, *radius, *confidence;
    int32_t *unit_class;
    uint32_t *unit_rows; /* that it was made from */
    uint32_t *wins;
} building;

/* Mixed spheres lie on a border, where their rows' class is less sure. */
static esf_status describe_units(const building *b, const esf_cover *cover, const float *support,
                                 esf_arena *arena) {
    uint32_t *cover_rows = ESF_NEW(arena, uint32_t, cover->count, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t row = 0; row < b->rows->n; row++) {
        cover_rows[cover->winner[row]]++;
        b->unit_rows[b->unit_of_row[row]]++;
        b->unit_class[b->unit_of_row[row]] = (int32_t)b->classes->of_row[row];
    }
    for (size_t row = 0; row < b->rows->n; row++) {
        const uint32_t unit = b->unit_of_row[row];
        const float purity = (float)b->unit_rows[unit] / (float)cover_rows[cover->winner[row]];
        b->confidence[unit] += support[row] * (1 + purity) / 2;
    }
    for (size_t unit = 0; unit < b->count; unit++)
        b->confidence[unit] = fminf(1, b->confidence[unit] / (float)b->unit_rows[unit]);
    return esf_label_means(b->rows, b->unit_of_row, b->count, b->codes);
}

/* The winner that each row would have had if it had not been learnt, and its squared distance. */
static esf_status leave_each_out(const building *b, const esf_context *context, esf_arena *arena,
                                 esf_matches *out) {
    const size_t n = b->rows->n;
    *out = (esf_matches){.winner = ESF_NEW(arena, uint32_t, n, 1)};
    out->score = ESF_NEW(arena, float, n, 1);
    out->runner_up = ESF_NEW(arena, uint32_t, n, 1);
    out->runner_up_score = ESF_NEW(arena, float, n, 1);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_search(b->rows->values, n, b->codes, b->count, b->rows->d, ESF_METRIC_EUCLIDEAN,
                       context, out));
    for (size_t row = 0; row < n; row++) {
        const float rows = (float)b->unit_rows[b->unit_of_row[row]];
        b->wins[out->winner[row]]++;
        if (out->winner[row] != b->unit_of_row[row])
            continue;
        if (rows > 1)
            out->score[row] *= rows * rows / ((rows - 1) * (rows - 1));
        if (b->count > 1 && (rows == 1 || out->runner_up_score[row] < out->score[row])) {
            out->winner[row] = out->runner_up[row];
            out->score[row] = out->runner_up_score[row];
        }
    }
    return ESF_OK;
}

static esf_status class_medians(const building *b, const float *gaps, uint32_t *order,
                                esf_arena *arena, float *medians) {
    int32_t *rows_to_median = ESF_NEW(arena, int32_t, b->classes->count, 1);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_sort_order(gaps, b->rows->n, order));
    for (size_t row = 0; row < b->rows->n; row++)
        rows_to_median[b->classes->of_row[row]]++;
    for (size_t rank = 0; rank < b->rows->n; rank++) {
        const uint32_t c = b->classes->of_row[order[rank]];
        if (rows_to_median[c] > 0)
            medians[c] = gaps[order[rank]];
        rows_to_median[c] -= 2;
    }
    return ESF_OK;
}

/* A sphere's radius is its rows' usual distance times one factor, which is set so that nearly all
 * rows would lie inside even if they had not been learnt. */
static esf_status size_units(const building *b, const esf_matches *out, esf_arena *arena) {
    const size_t n = b->rows->n;
    float *medians = ESF_NEW(arena, float, b->classes->count, 1);
    double *sums = ESF_NEW(arena, double, b->count, 1);
    double *rows = ESF_NEW(arena, double, b->count, 1);
    float *excess = ESF_NEW(arena, float, n, 1);
    uint32_t *order = ESF_NEW(arena, uint32_t, n, 1);
    ESF_TRY(class_medians(b, out->score, order, arena, medians));
    for (size_t unit = 0; unit < b->count; unit++) {
        sums[unit] = CLASS_ROWS * sqrtf(medians[b->unit_class[unit]]);
        rows[unit] = CLASS_ROWS;
    }
    for (size_t row = 0; row < n; row++) {
        const bool own = out->winner[row] == b->unit_of_row[row];
        sums[out->winner[row]] += own ? sqrtf(out->score[row]) : 0;
        rows[out->winner[row]] += own;
    }
    for (size_t row = 0; row < n; row++) {
        const uint32_t unit = out->winner[row];
        const bool own = unit == b->unit_of_row[row];
        const double distance = sqrtf(out->score[row]);
        const double usual = (sums[unit] - (own ? distance : 0)) / (rows[unit] - own);
        excess[row] = usual > 0 ? (float)fmin(distance / usual, MOST_EXCESS) : 0;
    }
    ESF_TRY(esf_sort_order(excess, n, order));
    const size_t rank = esf_min(n - 1, (size_t)(INSIDE_SHARE * (double)(n + 1)));
    const double factor = fmaxf(1, excess[order[rank]]);
    for (size_t unit = 0; unit < b->count; unit++)
        b->radius[unit] = (float)(factor * sums[unit] / rows[unit]);
    return ESF_OK;
}

/* Drops the spheres that win no row, and those around a lone far row, which would make an outlier
 * look ordinary. */
static void drop_idle_and_stray(building *b, const esf_matches *left_out, uint32_t *class_wins) {
    for (size_t unit = 0; unit < b->count; unit++)
        class_wins[b->unit_class[unit]] += b->wins[unit];
    for (size_t row = 0; row < b->rows->n; row++) {
        const uint32_t unit = b->unit_of_row[row];
        const uint32_t next = left_out->winner[row];
        if (b->unit_rows[unit] == 1 && b->wins[unit] == 1 &&
            b->unit_class[next] == b->unit_class[unit] &&
            left_out->score[row] > b->radius[next] * b->radius[next] &&
            class_wins[b->unit_class[unit]] > 1) {
            b->wins[unit] = 0;
            class_wins[b->unit_class[unit]]--;
        }
    }
    const size_t d = b->rows->d;
    size_t kept = 0;
    for (size_t unit = 0; unit < b->count; unit++) {
        if (b->wins[unit] == 0)
            continue;
        memmove(b->codes + kept * d, b->codes + unit * d, d * sizeof *b->codes);
        b->radius[kept] = b->radius[unit];
        b->confidence[kept] = b->confidence[unit];
        b->unit_class[kept] = b->unit_class[unit];
        b->wins[kept++] = b->wins[unit];
    }
    b->count = kept;
}

esf_status esf_units_build(const esf_points *rows, const esf_cover *cover,
                           const esf_classes *classes, const float *support,
                           const esf_context *context, esf_arena *arena, esf_spheres *spheres) {
    building b = {.rows = rows, .classes = classes, .count = cover->count};
    b.unit_of_row = esf_arena_copy(arena, cover->winner, rows->n, sizeof(uint32_t));
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_refine_labels(b.unit_of_row, &b.count, classes->of_row, classes->count, rows->n));
    b.codes = ESF_NEW(arena, float, b.count, rows->d);
    b.radius = ESF_NEW(arena, float, b.count, 1);
    b.confidence = ESF_NEW(arena, float, b.count, 1);
    b.unit_class = ESF_NEW(arena, int32_t, b.count, 1);
    b.unit_rows = ESF_NEW(arena, uint32_t, b.count, 1);
    b.wins = ESF_NEW(arena, uint32_t, b.count, 1);
    uint32_t *class_wins = ESF_NEW(arena, uint32_t, classes->count, 1);
    ESF_TRY(describe_units(&b, cover, support, arena));
    esf_matches left_out;
    ESF_TRY(leave_each_out(&b, context, arena, &left_out));
    ESF_TRY(size_units(&b, &left_out, arena));
    drop_idle_and_stray(&b, &left_out, class_wins);
    *spheres = (esf_spheres){.count = b.count,
                             .codes = b.codes,
                             .radius = b.radius,
                             .unit_class = b.unit_class,
                             .rows = b.wins,
                             .confidence = b.confidence};
    return ESF_OK;
}
