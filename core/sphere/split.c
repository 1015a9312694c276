#include "core/sphere/split.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/sphere/pieces.h"

#include <math.h>

static const double ATTEMPTS = 8;
static const double AXIS_ROUNDS = 3;
static const double PLAIN_ROUNDS = 4;
static const double POLISH_ROUNDS = 4;
static const double WARD = 1;
static const double GAUSS = 1;
static const double WARD2 = 0;
static const double CUTMID = 0;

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
        esf_pieces_divide(pieces, (float)(profile.boundary * (1 - CUTMID) + CUTMID * 0.5));
    return profile;
}

static void plan_halving(splitting *s, uint32_t whole, uint32_t spare) {
    esf_pieces *pieces = &s->pieces;
    s->gain[whole] = -INFINITY;
    const double spread = esf_piece_scatter(pieces, whole);
    for (size_t attempt = 0; attempt < (size_t)ATTEMPTS; attempt++) {
        if (!esf_pieces_bisect(pieces, whole, spare, attempt % 2 ? 0 : (size_t)PLAIN_ROUNDS,
                               &s->random))
            return;
        esf_profile profile = {0};
        for (size_t round = 0; round < (size_t)AXIS_ROUNDS; round++)
            profile = improve_cut(pieces, whole, spare);
        const double share = esf_pieces_merge_cost(pieces, whole, spare) / (spread + 1e-30);
        const float gain = (float)(GAUSS * esf_log(fmax(profile.over_gaussian, 0) + 3) +
                                   WARD * esf_log(share + 1e-30) + WARD2 * esf_log(spread + 1e-30));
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
    const esf_pair *pair = &s->pieces.pair;
    esf_pieces_take_in_hand(&s->pieces, whole, spare);
    for (size_t i = 0; i < pair->count; i++)
        pair->along[i] = s->leaves[pair->rows[i]];
    esf_pieces_divide(&s->pieces, 0.5F);
    s->origin[spare] = s->origin[whole];
}

/* Later cuts leave earlier ones out of place, so each part trades rows with its nearest kin. */
static void polish(splitting *s, size_t count) {
    const esf_piece *pieces = s->pieces.piece;
    const size_t d = s->pieces.points.d;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = a + 1; b < count; b++) {
            bool adjacent = s->origin[a] == s->origin[b];
            const float gap = esf_squared_gap(pieces[a].mean, pieces[b].mean, d);
            for (uint32_t c = 0; adjacent && c < count; c++)
                adjacent = c == a || c == b ||
                           esf_squared_gap(pieces[a].mean, pieces[c].mean, d) +
                                   esf_squared_gap(pieces[b].mean, pieces[c].mean, d) >=
                               gap;
            if (adjacent)
                improve_cut(&s->pieces, a, b);
        }
    }
}

esf_status esf_split_classes(const esf_points *points, size_t wanted, uint64_t seed,
                             esf_arena *arena, esf_classes *classes) {
    splitting s = {.random = esf_random_stream(seed, "sphere split", 0)};
    s.gain = ESF_NEW(arena, float, wanted, 1);
    s.leaves = ESF_NEW(arena, bool, points->n, 1);
    s.origin = esf_forest_create(wanted, arena);
    ESF_TRY(esf_pieces_create(points, classes->of_row, wanted, arena, &s.pieces));
    uint32_t count = (uint32_t)classes->count;
    for (uint32_t c = 0; c < count; c++)
        plan_halving(&s, c, count);
    while (count < wanted) {
        uint32_t best = 0;
        for (uint32_t c = 1; c < count; c++)
            best = s.gain[c] > s.gain[best] ? c : best;
        if (s.gain[best] == -INFINITY)
            break;
        halve(&s, best, count++);
        if (count < wanted) {
            plan_halving(&s, best, count);
            plan_halving(&s, count - 1, count);
        }
    }
    for (size_t round = 0; round < (size_t)POLISH_ROUNDS; round++)
        polish(&s, count);
    esf_pieces_label(&s.pieces, classes->of_row);
    classes->count = count;
    return ESF_OK;
}
