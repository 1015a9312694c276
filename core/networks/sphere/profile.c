#include "core/networks/sphere/profile.h"

#include "core/base/numbers.h"
#include "core/networks/sphere/constants.h"

#include <math.h>

enum {
    BINS = 64,
    MIDDLE_BIN = BINS / 2,
    FIT_ROUNDS = 6,
    BOUNDARY_HALVINGS = 12,
    SQUARINGS = 4,
    LANES = 4
};

static const double SPAN = 4;           /* standard deviations of each side in the histogram */
static const double POOLING_ROWS = 6;   /* how far each hump's spread leans on the other's */
static const double BIN_VARIANCE = 0.1; /* keeps a hump from shrinking to a point */
/* A plateau's height at its foot, and the fall of its logarithm for each slope's width beyond. */
static const double PLATEAU_TAIL = 0.03;
static const double TAIL_FALL = 2;
static const float FARTHEST = 5;          /* stops a curve from falling to 0 */
static const float LEAST_HEIGHT = 1e-30F; /* does so for a hump without rows */

typedef struct {
    double rows, mean, variance;
} hump;

static double larger(double a, double b) {
    return a > b ? a : b;
}

static double smaller(double a, double b) {
    return a < b ? a : b;
}

static hump describe(const float *along, size_t count, float *lowest, float *highest) {
    double sum = 0;
    double squares = 0;
    float low = *lowest;
    float high = *highest;
    for (size_t i = 0; i < count; i++) {
        sum += along[i];
        squares += (double)along[i] * along[i];
        low = along[i] < low ? along[i] : low;
        high = along[i] > high ? along[i] : high;
    }
    *lowest = low;
    *highest = high;
    const double mean = sum / (double)count;
    return (hump){(double)count, mean, larger(0, squares / (double)count - mean * mean)};
}

static size_t nearest_bin(double place, size_t bins) {
    return (size_t)smaller(larger(place + 0.5, 0), (double)(bins - 1));
}

/* A hump's rows in each bin, as a normal curve that is nowhere 0. The exponential is a short series
 * raised to a power by squaring, which compilers vectorise. */
static void draw(const hump *h, float *curve) {
    const float peak = (float)(h->rows / sqrt(2 * M_PI * h->variance));
    const float rate = (float)(0.5 / h->variance) / (1 << SQUARINGS);
    const float mean = (float)h->mean;
    for (int bin = 0; bin < BINS; bin++) {
        float x = rate * ((float)bin - mean) * ((float)bin - mean);
        x = x < FARTHEST ? x : FARTHEST;
        float height = 1 / (1 + x * (1 + x * (0.5F + x * (1.0F / 6))));
        for (int squaring = 0; squaring < SQUARINGS; squaring++)
            height *= height;
        curve[bin] = peak * height + LEAST_HEIGHT;
    }
}

static hump summarise(const float *counts) {
    float sums[3][LANES] = {{0}};
    for (int first = 0; first < BINS; first += LANES) {
        for (int lane = 0; lane < LANES; lane++) {
            const float place = (float)(first + lane - MIDDLE_BIN);
            sums[0][lane] += counts[first + lane];
            sums[1][lane] += counts[first + lane] * place;
            sums[2][lane] += counts[first + lane] * place * place;
        }
    }
    double moments[3] = {1e-9};
    for (size_t power = 0; power < 3; power++)
        for (size_t lane = 0; lane < LANES; lane++)
            moments[power] += sums[power][lane];
    const double mean = moments[1] / moments[0];
    return (hump){moments[0], mean + MIDDLE_BIN, larger(0, moments[2] / moments[0] - mean * mean)};
}

/* Expectation-maximisation. */
static void fit_humps(const float *counts, hump humps[2], float curves[2][BINS]) {
    for (size_t round = 0;; round++) {
        const double pooled =
            (humps[0].rows * humps[0].variance + humps[1].rows * humps[1].variance) /
            (humps[0].rows + humps[1].rows);
        for (hump *h = humps; h < humps + 2; h++) {
            h->variance = BIN_VARIANCE + (h->rows * h->variance + POOLING_ROWS * pooled) /
                                             (h->rows + POOLING_ROWS);
            draw(h, curves[h - humps]);
        }
        if (round == FIT_ROUNDS)
            return;
        float shares[2][BINS];
        for (size_t bin = 0; bin < BINS; bin++) {
            shares[0][bin] = counts[bin] * (curves[0][bin] / (curves[0][bin] + curves[1][bin]));
            shares[1][bin] = counts[bin] - shares[0][bin];
        }
        humps[0] = summarise(shares[0]);
        humps[1] = summarise(shares[1]);
    }
}

/* The log-likelihood of the best flat top with sloping ends, as boxes and balls look from aside. */
static double fit_plateau(const float *counts, const hump *all) {
    double best = -all->rows * esf_log(BINS);
    for (int quarters = 1; quarters <= 3; quarters++) {
        const double slope_share = quarters / 4.0;
        const double half = sqrt(3 * all->variance / (1 + slope_share * slope_share));
        const double slope = 2 * half * slope_share;
        double fit = -all->rows * esf_log(2 * half);
        for (int bin = 0; bin < BINS; bin++) {
            const double height = (half - fabs(bin - all->mean)) / slope + 0.5;
            if (counts[bin] > 0 && height < 1)
                fit += counts[bin] *
                       (esf_log(larger(height, PLATEAU_TAIL)) + TAIL_FALL * smaller(height, 0));
        }
        best = larger(best, fit);
    }
    return best;
}

/* Where between the two means a row is as likely from either hump. */
static double find_boundary(const hump humps[2]) {
    const double odds =
        2 * esf_log(humps[0].rows / humps[1].rows * sqrt(humps[1].variance / humps[0].variance));
    double ends[2] = {humps[0].mean, humps[1].mean};
    for (int halving = 0; halving < BOUNDARY_HALVINGS; halving++) {
        const double middle = (ends[0] + ends[1]) / 2;
        const double first = (middle - humps[0].mean) * (middle - humps[0].mean);
        const double second = (middle - humps[1].mean) * (middle - humps[1].mean);
        ends[odds - first / humps[0].variance + second / humps[1].variance <= 0] = middle;
    }
    return (ends[0] + ends[1]) / 2;
}

/* Places come out in bins. */
static void weigh_humps(const float *counts, hump humps[2], esf_profile *profile) {
    float curves[2][BINS];
    fit_humps(counts, humps, curves);
    hump all = summarise(counts);
    all.variance += BIN_VARIANCE;
    double sum[BINS];
    double fit = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        sum[bin] = curves[0][bin] + curves[1][bin];
        if (counts[bin] > 0)
            fit += counts[bin] * esf_log(sum[bin] / (humps[0].rows + humps[1].rows));
    }
    profile->over_gaussian = fit + 0.5 * all.rows * esf_log(2 * M_PI * M_E * all.variance);
    const size_t left = nearest_bin(humps[0].mean, BINS);
    const size_t right = nearest_bin(humps[1].mean, BINS);
    for (size_t bin = left; bin < right; bin++)
        profile->depth = larger(profile->depth, 1 - sum[bin] / smaller(sum[left], sum[right]));
    if (profile->over_gaussian > TWO_HUMP_GAIN)
        profile->over_plateau = fit - fit_plateau(counts, &all);
    profile->boundary = find_boundary(humps);
    profile->narrower_spread = sqrt(smaller(humps[0].variance, humps[1].variance));
}

esf_profile esf_profile_of(const float *along, size_t in_first, size_t count) {
    esf_profile profile = {0};
    float lowest = along[0];
    float highest = along[0];
    hump humps[2];
    humps[0] = describe(along, in_first, &lowest, &highest);
    humps[1] = describe(along + in_first, count - in_first, &lowest, &highest);
    const double reach[2] = {SPAN * sqrt(humps[0].variance), SPAN * sqrt(humps[1].variance)};
    const double low = larger(lowest, smaller(humps[0].mean - reach[0], humps[1].mean - reach[1]));
    const double high =
        smaller(highest, larger(humps[0].mean + reach[0], humps[1].mean + reach[1]));
    if (!(high > low) || !isfinite(high - low) || humps[0].mean >= humps[1].mean)
        return profile;
    const double bin_width = (high - low) / (BINS - 0.01);
    const double scale = 1 / bin_width;
    float counts[BINS] = {0};
    for (size_t i = 0; i < count; i++)
        if (along[i] >= low && along[i] <= high)
            counts[(int)((along[i] - low) * scale)]++;
    for (hump *h = humps; h < humps + 2; h++)
        *h = (hump){h->rows, (h->mean - low) * scale - 0.5, h->variance * scale * scale};
    weigh_humps(counts, humps, &profile);
    profile.boundary = low + (profile.boundary + 0.5) * bin_width;
    profile.narrower_spread *= bin_width;
    return profile;
}
