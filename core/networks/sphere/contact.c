#include "core/networks/sphere/contact.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/networks/sphere/constants.h"

#include <math.h>

enum {
    RADIUS_SAMPLE = 47
};

/* A disc through a piece's mean is made wide enough for this share of the rows in its plane. */
static const double DISC_SHARE = 0.7;
/* Half its thickness, in spreads of the narrower hump. */
static const double DISC_THICKNESS = 0.7;

/* The pair's rows near one plane across the axis. */
typedef struct {
    const esf_pieces *pieces;
    uint32_t *rows;
    size_t count;
} slice;

static void take_slice(slice *s, double place, double half_width) {
    const esf_piece_pair *pair = &s->pieces->pair;
    size_t count = 0;
    for (size_t i = 0; i < pair->count; i++) {
        s->rows[count] = pair->rows[i];
        count += fabsf(pair->along[i] - (float)place) <= (float)half_width;
    }
    s->count = count;
}

/* A row's squared distance from the line through `place` along the axis. */
static float off_axis(const slice *s, size_t index, const float *place, float axis_length) {
    const float *row = esf_point(&s->pieces->points, s->rows[index]);
    float whole = 0;
    float along = 0;
    for (size_t j = 0; j < s->pieces->points.d; j++) {
        whole += (row[j] - place[j]) * (row[j] - place[j]);
        along += (row[j] - place[j]) * s->pieces->pair.axis[j];
    }
    return whole - along * along / axis_length;
}

static double count_in_disc(const slice *s, const float *place, float axis_length, float radius2) {
    size_t count = 0;
    for (size_t i = 0; i < s->count; i++)
        count += s->pieces->points.d == 1 || off_axis(s, i, place, axis_length) <= radius2;
    return (double)count;
}

static esf_status disc_radius(const slice *s, const float *mean, float axis_length,
                              float *radius2) {
    float gaps[RADIUS_SAMPLE];
    uint32_t order[RADIUS_SAMPLE];
    const size_t count = esf_min(s->count, RADIUS_SAMPLE);
    for (size_t i = 0; i < count; i++)
        gaps[i] = off_axis(s, i * s->count / count, mean, axis_length);
    ESF_TRY(esf_sort_order(gaps, count, order));
    *radius2 = count ? gaps[order[(size_t)(DISC_SHARE * (double)count)]] : INFINITY;
    return ESF_OK;
}

/* Square roots give counts a standard error of a half. */
static double thinness(double rows, double expected) {
    return 2 * (sqrt(expected) - sqrt(rows + 0.25));
}

/* Enough rows make any dip significant, and a real population in many columns has many shallow
 * ones. So the contact of two such pieces must be deep as well: down to a third. */
static double solid_ratio(const esf_piece_pair *pair, size_t d) {
    const double rows = (double)esf_min(pair->in_first, pair->count - pair->in_first);
    const double bulk = rows * (double)(d - esf_min(d, 3));
    return SOLID_RATIO * (bulk + DEEP_ROWS) / (3 * bulk + DEEP_ROWS);
}

/* Within one class, a disc between two others holds at least the geometric mean of their rows: that
 * is so for every log-concave density, Gaussian and uniform among them, and along an even curve. */
esf_status esf_contact_examine(const esf_pieces *pieces, const esf_profile *profile, float *places,
                               size_t place_count, uint32_t *scratch, esf_contact *contact) {
    const size_t d = pieces->points.d;
    const esf_piece_pair *pair = &pieces->pair;
    const float *means[2] = {pieces->piece[pair->piece[0]].mean,
                             pieces->piece[pair->piece[1]].mean};
    const float origin[MOST_COLUMNS] = {0};
    const float axis_length = esf_distance2(pair->axis, origin, d);
    slice s = {.pieces = pieces};
    s.rows = scratch;
    float radii[2];
    for (size_t side = 0; side < 2; side++) {
        take_slice(&s, (double)side, profile->narrower_spread);
        ESF_TRY(disc_radius(&s, means[side], axis_length, &radii[side]));
    }
    const float radius2 = fminf(radii[0], radii[1]);
    const double thick = DISC_THICKNESS * profile->narrower_spread;
    double expected = solid_ratio(pair, d);
    for (size_t side = 0; side < 2; side++) {
        take_slice(&s, (double)side, thick);
        expected *= sqrt(count_in_disc(&s, means[side], axis_length, radius2));
    }
    for (size_t j = 0; j < d; j++)
        places[place_count * d + j] =
            means[0][j] + (float)profile->boundary * (means[1][j] - means[0][j]);
    take_slice(&s, profile->boundary, thick);
    double most = -1;
    for (const float *place = places; place <= places + place_count * d; place += d)
        most = fmax(most, count_in_disc(&s, place, axis_length, radius2));
    *contact = (esf_contact){
        thinness(most, expected),
        (count_in_disc(&s, places + place_count * d, axis_length, radius2) + 1) / (most + 1)};
    return ESF_OK;
}
