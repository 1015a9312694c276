#include "core/networks/sphere/split.h"

#include "core/base/error.h"
#include "core/base/forest.h"
#include "core/base/numbers.h"
#include "core/base/progress.h"
#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/constants.h"
#include "core/networks/sphere/pieces.h"

#include <math.h>

enum {
    ATTEMPTS = 8,
    PLAIN_ROUNDS = 4, /* of 2-means, in every other attempt */
    AXIS_ROUNDS = 3,
    POLISH_ROUNDS = 4,
    FEWEST_ON_SHOULDER = 5,
    MOST_SHOULDERS = 4,
    ROWS_ABOUT_MEAN = 20 /* would lie in a hollow, if the class were solid */
};

/* Added to a halving's log-likelihood, so that among shapeless classes the spread decides. */
static const double GAIN_FLOOR = 3;
static const double GAIN_A_COLUMN = 0.4;
static const double LEAST_SHARE = 0.04; /* of the rows: fewer may be a heavy tail */
static const double FEWEST_COLUMNS_EXPLAINED = 1.1;

typedef struct {
    esf_pieces pieces; /* one for each class wanted */
    float *gain;       /* of each class's best halving */
    bool *leaves;      /* whether that halving takes a row away */
    uint32_t *origin;  /* the class that each was cut from */
    esf_random random;
} splitting;

static esf_profile improve_cut(esf_pieces *pieces, uint32_t a, uint32_t b) {
    const esf_profile profile = esf_pieces_compare(pieces, a, b);
    if (profile.narrower_spread > 0)
        esf_pieces_divide(pieces, (float)profile.boundary);
    return profile;
}

static void plan_halving(splitting *s, uint32_t whole, uint32_t spare) {
    esf_pieces *pieces = &s->pieces;
    s->gain[whole] = -INFINITY;
    const double spread = esf_piece_scatter(pieces, whole);
    for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (!esf_pieces_bisect(pieces, whole, spare, attempt % 2 ? 0 : PLAIN_ROUNDS, &s->random))
            return;
        esf_profile profile = {0};
        for (size_t round = 0; round < AXIS_ROUNDS; round++)
            profile = improve_cut(pieces, whole, spare);
        const double share = esf_pieces_merge_cost(pieces, whole, spare) / (spread + 1e-30);
        const float gain = (float)((fmax(profile.over_gaussian, 0) + GAIN_FLOOR) * share);
        if (gain > s->gain[whole]) {
            s->gain[whole] = gain;
            for (size_t i = 0; i < pieces->pair.count; i++)
                s->leaves[pieces->pair.rows[i]] = false;
            const esf_piece *leaving = &pieces->piece[spare];
            for (uint32_t i = 0, row = leaving->head; i < leaving->rows; i++) {
                s->leaves[row] = true;
                row = pieces->next[row];
            }
        }
        esf_pieces_merge(pieces, whole, spare);
    }
}

static void halve(splitting *s, uint32_t whole, uint32_t spare) {
    const esf_piece_pair *pair = &s->pieces.pair;
    esf_pieces_take_in_hand(&s->pieces, whole, spare);
    for (size_t i = 0; i < pair->count; i++)
        pair->along[i] = s->leaves[pair->rows[i]];
    esf_pieces_divide(&s->pieces, 0.5F);
    s->origin[spare] = s->origin[whole];
}

/* Later cuts leave earlier ones out of place, so each part trades rows with its nearest kin. */
static esf_status polish(splitting *s, size_t count, const esf_context *context) {
    const esf_piece *pieces = s->pieces.piece;
    const size_t d = s->pieces.points.d;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = a + 1; b < count; b++) {
            bool adjacent = s->origin[a] == s->origin[b];
            const float gap = esf_distance2(pieces[a].mean, pieces[b].mean, d);
            for (uint32_t c = 0; adjacent && c < count; c++)
                adjacent = c == a || c == b ||
                           esf_distance2(pieces[a].mean, pieces[c].mean, d) +
                                   esf_distance2(pieces[b].mean, pieces[c].mean, d) >=
                               gap;
            if (adjacent)
                improve_cut(&s->pieces, a, b);
        }
        ESF_TRY(esf_poll_cancellation(context));
    }
    return ESF_OK;
}

static esf_status begin(const esf_points *points, const esf_classes *classes, size_t wanted,
                        uint64_t seed, esf_arena *arena, splitting *s) {
    *s = (splitting){.random = esf_random_stream(seed, "sphere split", 0)};
    s->gain = ESF_NEW(arena, float, wanted, 1);
    s->leaves = ESF_NEW(arena, bool, points->n, 1);
    s->origin = esf_forest_create(wanted, arena);
    return esf_pieces_create(points, classes->of_row, wanted, arena, &s->pieces);
}

/* The share of each column's variance that lies between the pair's two sides, summed. Where the
 * columns are independent, no cut can bring this above 1, however skewed they are. */
static double columns_explained(const esf_points *rows, const esf_piece_pair *pair) {
    const double count = (double)pair->count;
    const double first = (double)pair->in_first;
    double explained = 0;
    for (size_t j = 0; j < rows->d; j++) {
        double sums[2] = {0};
        double squares = 0;
        for (size_t i = 0; i < pair->count; i++) {
            const double cell =
                (double)esf_point(rows, pair->rows[i])[j] - esf_point(rows, pair->rows[0])[j];
            sums[i >= pair->in_first] += cell;
            squares += cell * cell;
        }
        const double whole = squares - (sums[0] + sums[1]) * (sums[0] + sums[1]) / count;
        const double gap = sums[0] / first - sums[1] / (count - first);
        explained += whole > 0 ? gap * gap * first * (count - first) / count / whole : 0;
    }
    return explained;
}

/* A ring or a crescent makes two humps too, but has no rows about its mean. */
static bool is_hollow(const esf_pieces *pieces, uint32_t whole) {
    const esf_piece *piece = &pieces->piece[whole];
    float nearest = INFINITY;
    for (uint32_t i = 0, row = piece->head; i < piece->rows; i++, row = pieces->next[row])
        nearest = fminf(
            nearest, esf_distance2(esf_point(&pieces->points, row), piece->mean, pieces->points.d));
    const double hollow =
        esf_piece_scatter(pieces, whole) / piece->rows *
        esf_pow((double)ROWS_ABOUT_MEAN / piece->rows, 2.0 / (double)esf_max(pieces->points.d, 2));
    return nearest > hollow;
}

static bool try_shoulder(splitting *s, const esf_points *rows, uint32_t whole, uint32_t spare) {
    const double count = s->pieces.piece[whole].rows;
    if (count <= BULK_SHARE * (double)rows->n || is_hollow(&s->pieces, whole))
        return false;
    plan_halving(s, whole, spare);
    if (s->gain[whole] == -INFINITY)
        return false;
    halve(s, whole, spare);
    const esf_piece_pair *pair = &s->pieces.pair;
    const esf_profile profile = esf_pieces_compare(&s->pieces, whole, spare);
    const double gain = fmin(profile.over_gaussian, profile.over_plateau);
    const double smaller = (double)esf_min(pair->in_first, pair->count - pair->in_first);
    if (gain > TWO_HUMP_GAIN + GAIN_A_COLUMN * (double)s->pieces.points.d &&
        smaller >= fmax(FEWEST_ON_SHOULDER, LEAST_SHARE * count) &&
        (profile.depth > LEAST_DIP || (gain > SHOULDER_GAIN * count &&
                                       columns_explained(rows, pair) > FEWEST_COLUMNS_EXPLAINED)))
        return true;
    esf_pieces_merge(&s->pieces, whole, spare);
    return false;
}

esf_status esf_split_at_shoulders(const esf_points *points, const esf_points *rows, uint64_t seed,
                                  esf_arena *arena, esf_classes *classes) {
    const size_t most = classes->count + MOST_SHOULDERS;
    esf_buckets buckets;
    ESF_TRY(esf_bucket_rows(classes->of_row, rows->n, classes->count, arena, &buckets));
    size_t largest = 0;
    for (size_t c = 0; c < classes->count; c++)
        largest = esf_max(largest, esf_bucket_size(&buckets, c));
    if ((double)largest <= BULK_SHARE * (double)rows->n)
        return ESF_OK;
    splitting s;
    ESF_TRY(begin(points, classes, most, seed, arena, &s));
    for (uint32_t whole = 0; whole < classes->count; whole++)
        while (classes->count < most && try_shoulder(&s, rows, whole, (uint32_t)classes->count))
            classes->count++;
    esf_pieces_label(&s.pieces, classes->of_row);
    return ESF_OK;
}

esf_status esf_split_classes(const esf_points *points, size_t wanted, uint64_t seed,
                             const esf_context *context, esf_arena *arena, esf_classes *classes) {
    splitting s;
    ESF_TRY(begin(points, classes, wanted, seed, arena, &s));
    uint32_t count = (uint32_t)classes->count;
    for (uint32_t c = 0; c < count; c++)
        plan_halving(&s, c, count);
    while (count < wanted) {
        uint32_t best = 0;
        for (uint32_t c = 1; c < count; c++)
            best = s.gain[c] > s.gain[best] ? c : best;
        if (s.gain[best] == -INFINITY)
            break;
        ESF_TRY(esf_progress(context, "halving", count, wanted));
        halve(&s, best, count++);
        if (count < wanted) {
            plan_halving(&s, best, count);
            plan_halving(&s, count - 1, count);
        }
    }
    for (size_t round = 0; round < POLISH_ROUNDS; round++)
        ESF_TRY(polish(&s, count, context));
    esf_pieces_label(&s.pieces, classes->of_row);
    classes->count = count;
    return ESF_OK;
}
