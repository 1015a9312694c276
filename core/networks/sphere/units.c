#include "core/networks/sphere/units.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/esfera/search.h"
#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/constants.h"
#include "core/networks/sphere/radii.h"

#include <math.h>
#include <string.h>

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

/* The match that each row would have had if it had not been learnt, nor any fellows that are too
 * few to vouch for it. */
static esf_status leave_each_out(const building *b, const esf_context *context, esf_arena *arena,
                                 uint32_t *winner, esf_matches *out) {
    const size_t n = b->rows->n;
    *out = (esf_matches){.winner = ESF_NEW(arena, uint32_t, n, 1)};
    out->score = ESF_NEW(arena, float, n, 1);
    out->runner_up = ESF_NEW(arena, uint32_t, n, 1);
    out->runner_up_score = ESF_NEW(arena, float, n, 1);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_search(b->rows->values, n, b->codes, b->count, b->rows->d, ESF_METRIC_EUCLIDEAN,
                       context, out));
    memcpy(winner, out->winner, n * sizeof *winner);
    for (size_t row = 0; row < n; row++) {
        const float rows = (float)b->unit_rows[b->unit_of_row[row]];
        if (out->winner[row] != b->unit_of_row[row])
            continue;
        if (rows > 1)
            out->score[row] *= rows * rows / ((rows - 1) * (rows - 1));
        if (b->count > 1 &&
            (rows < FEWEST_IN_CLASS || out->runner_up_score[row] < out->score[row])) {
            out->winner[row] = out->runner_up[row];
            out->score[row] = out->runner_up_score[row];
        }
    }
    return ESF_OK;
}

/* Takes the rows that lie outside out of their centres, so that none draws a sphere toward itself.
 * `unit_rows` then counts the others. */
static esf_status release_strays(const building *b, const bool *outside, esf_arena *arena) {
    const size_t n = b->rows->n, d = b->rows->d;
    uint32_t *holder = ESF_NEW(arena, uint32_t, n, 1);
    float *means = ESF_NEW(arena, float, b->count + 1, d);
    ESF_TRY(esf_arena_status(arena));
    for (size_t row = 0; row < n; row++) {
        holder[row] = outside[row] ? (uint32_t)b->count : b->unit_of_row[row];
        b->unit_rows[b->unit_of_row[row]] -= outside[row];
    }
    ESF_TRY(esf_label_means(b->rows, holder, b->count + 1, means));
    for (size_t unit = 0; unit < b->count; unit++)
        if (b->unit_rows[unit] > 0)
            memcpy(b->codes + unit * d, means + unit * d, d * sizeof *means);
    return ESF_OK;
}

/* Drops the spheres that win no row or hold only strays. A class that has no others keeps the
 * latter, with no radius. */
static esf_status drop_empty_units(building *b, const uint32_t *winner, const esf_matches *left_out,
                                   esf_arena *arena) {
    bool *class_holds = ESF_NEW(arena, bool, b->classes->count, 1);
    bool *stays = ESF_NEW(arena, bool, b->count, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t row = 0; row < b->rows->n; row++)
        class_holds[b->unit_class[winner[row]]] |= b->unit_rows[winner[row]] > 0;
    for (size_t row = 0; row < b->rows->n; row++) {
        const uint32_t unit = winner[row];
        stays[unit] = b->unit_rows[unit] > 0 || !class_holds[b->unit_class[unit]];
        b->wins[stays[unit] ? unit : left_out->runner_up[row]]++;
    }
    const size_t d = b->rows->d;
    size_t kept = 0;
    for (size_t unit = 0; unit < b->count; unit++) {
        if (!stays[unit])
            continue;
        memmove(b->codes + kept * d, b->codes + unit * d, d * sizeof *b->codes);
        b->radius[kept] = b->unit_rows[unit] > 0 ? b->radius[unit] : 0;
        b->confidence[kept] = b->confidence[unit];
        b->unit_class[kept] = b->unit_class[unit];
        b->wins[kept++] = b->wins[unit];
    }
    b->count = kept;
    return ESF_OK;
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
    uint32_t *winner = ESF_NEW(arena, uint32_t, rows->n, 1);
    bool *outside = ESF_NEW(arena, bool, rows->n, 1);
    ESF_TRY(describe_units(&b, cover, support, arena));
    esf_matches left_out;
    ESF_TRY(leave_each_out(&b, context, arena, winner, &left_out));
    const esf_arrivals arrivals = {rows->n,         b.count,        classes->count,
                                   left_out.winner, left_out.score, b.unit_class};
    ESF_TRY(esf_fit_radii(&arrivals, arena, b.radius, outside));
    ESF_TRY(release_strays(&b, outside, arena));
    ESF_TRY(drop_empty_units(&b, winner, &left_out, arena));
    *spheres = (esf_spheres){.count = b.count,
                             .codes = b.codes,
                             .radius = b.radius,
                             .unit_class = b.unit_class,
                             .rows = b.wins,
                             .confidence = b.confidence,
                             .sample = rows};
    return ESF_OK;
}
