#include "core/sphere/profile.h"

#include "core/base/numbers.h"
#include "core/sphere/rows.h"

#include <math.h>

enum {
    BINS = 128,
    FIT_BINS = 64, /* smooth curves are fitted to pairs of bins */
    FLANKS = 4
};

static const size_t FLANK_BINS[FLANKS] = {3, 6, 12, 24};
static const size_t GAP_BINS[] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64};
static const double FIT_ROUNDS = 6;
static const double SPAN = 4;           /* standard deviations of each side in the histogram */
static const double POOLING_ROWS = 6;   /* how far each hump's spread leans on the other's */
static const double BIN_VARIANCE = 0.1; /* keeps a hump from shrinking to a point */
static const double PLATEAU_TAIL = 0.03;
static const double TWO_PI = 6.283185307179586;
static const double EULER = 2.718281828459045;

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

/* The hump's rows in each bin. Neighbouring bins differ by a ratio that itself changes by a fixed
 * factor, so four exponentials serve all bins. */
static void draw(const hump *h, double *curve) {
    const double least = 1e-30;
    const size_t peak = nearest_bin(h->mean, FIT_BINS);
    const double offset = (double)peak - h->mean;
    const double bend = esf_exp(-1 / h->variance);
    curve[peak] =
        h->rows / sqrt(TWO_PI * h->variance) * esf_exp(-0.5 * offset * offset / h->variance) +
        least;
    double ratio = esf_exp(smaller(0, -(offset + 0.5) / h->variance));
    for (size_t bin = peak + 1; bin < FIT_BINS; bin++, ratio = larger(ratio * bend, least))
        curve[bin] = larger(curve[bin - 1] * ratio, least);
    ratio = esf_exp(smaller(0, (offset - 0.5) / h->variance));
    for (size_t bin = peak; bin-- > 0; ratio = larger(ratio * bend, least))
        curve[bin] = larger(curve[bin + 1] * ratio, least);
}

static hump summarise(const double *counts) {
    double rows = 1e-9;
    double sum = 0;
    double squares = 0;
    for (int bin = 0; bin < FIT_BINS; bin++) {
        rows += counts[bin];
        sum += counts[bin] * bin;
        squares += counts[bin] * (bin * bin);
    }
    return (hump){rows, sum / rows, larger(0, squares / rows - (sum / rows) * (sum / rows))};
}

/* Expectation-maximisation. */
static void fit_humps(const double *counts, hump humps[2], double curves[2][FIT_BINS]) {
    for (size_t round = 0;; round++) {
        const double pooled =
            (humps[0].rows * humps[0].variance + humps[1].rows * humps[1].variance) /
            (humps[0].rows + humps[1].rows);
        for (hump *h = humps; h < humps + 2; h++) {
            h->variance = BIN_VARIANCE + (h->rows * h->variance + POOLING_ROWS * pooled) /
                                             (h->rows + POOLING_ROWS);
            draw(h, curves[h - humps]);
        }
        if (round == (size_t)FIT_ROUNDS)
            return;
        double shares[2][FIT_BINS];
        for (size_t bin = 0; bin < FIT_BINS; bin++) {
            const double scale = counts[bin] / (curves[0][bin] + curves[1][bin]);
            shares[0][bin] = scale * curves[0][bin];
            shares[1][bin] = scale * curves[1][bin];
        }
        humps[0] = summarise(shares[0]);
        humps[1] = summarise(shares[1]);
    }
}

/* The log-likelihood of the best flat top with sloping ends, as boxes and balls look from aside. */
static double fit_plateau(const double *counts, const hump *all) {
    double best = -all->rows * esf_log(FIT_BINS);
    for (int quarters = 1; quarters <= 3; quarters++) {
        const double slope_share = quarters / 4.0;
        const double half = sqrt(3 * all->variance / (1 + slope_share * slope_share));
        const double slope = 2 * half * slope_share;
        double fit = -all->rows * esf_log(2 * half);
        for (int bin = 0; bin < FIT_BINS; bin++) {
            const double height = (half - fabs(bin - all->mean)) / slope + 0.5;
            if (counts[bin] > 0 && height < 1)
                fit += counts[bin] * esf_log(larger(height, PLATEAU_TAIL));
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
    for (int halving = 0; halving < 12; halving++) {
        const double middle = (ends[0] + ends[1]) / 2;
        const double first = (middle - humps[0].mean) * (middle - humps[0].mean);
        const double second = (middle - humps[1].mean) * (middle - humps[1].mean);
        ends[odds - first / humps[0].variance + second / humps[1].variance <= 0] = middle;
    }
    return (ends[0] + ends[1]) / 2;
}

/* Places come out in fitting bins. */
static void weigh_humps(const double *counts, hump humps[2], esf_profile *profile) {
    double curves[2][FIT_BINS];
    fit_humps(counts, humps, curves);
    hump all = summarise(counts);
    all.variance += BIN_VARIANCE;
    double sum[FIT_BINS];
    double fit = 0;
    for (size_t bin = 0; bin < FIT_BINS; bin++) {
        sum[bin] = curves[0][bin] + curves[1][bin];
        if (counts[bin] > 0)
            fit += counts[bin] * esf_log(sum[bin] / (humps[0].rows + humps[1].rows));
    }
    profile->over_gaussian = fit + 0.5 * all.rows * esf_log(TWO_PI * EULER * all.variance);
    const size_t left = nearest_bin(humps[0].mean, FIT_BINS);
    const size_t right = nearest_bin(humps[1].mean, FIT_BINS);
    for (size_t bin = left; bin < right; bin++)
        profile->depth = larger(profile->depth, 1 - sum[bin] / smaller(sum[left], sum[right]));
    if (profile->depth > 0)
        profile->over_plateau = fit - fit_plateau(counts, &all);
    profile->boundary = find_boundary(humps);
    profile->narrower_spread = sqrt(smaller(humps[0].variance, humps[1].variance));
}

/* The fullest window of each width that ends by each bin, from the left and from the right. */
typedef struct {
    double rows[2][BINS + 1][FLANKS];
} flanks;

static void find_flanks(const double *below, flanks *f) {
    for (size_t size = 0; size < FLANKS; size++) {
        const size_t width = FLANK_BINS[size];
        f->rows[0][0][size] = f->rows[1][BINS][size] = 0;
        for (size_t bin = 1; bin <= BINS; bin++)
            f->rows[0][bin][size] =
                larger(f->rows[0][bin - 1][size], below[bin] - below[bin - esf_min(bin, width)]);
        for (size_t bin = BINS; bin-- > 0;)
            f->rows[1][bin][size] =
                larger(f->rows[1][bin + 1][size], below[esf_min(BINS, bin + width)] - below[bin]);
    }
}

static double against_flank(double rows, size_t width, const double *flank) {
    double best = 0;
    for (size_t size = 0; size < FLANKS; size++)
        best = larger(best,
                      esf_sparseness(rows, (double)width, flank[size], (double)FLANK_BINS[size]));
    return best;
}

/* Tries windows of all widths between two bins. A sample has room for more narrow windows than wide
 * ones, so chance empties them more often, and they are marked down for it. */
static void scan_gaps(const double *below, size_t first, size_t last, size_t sample_rows,
                      esf_profile *profile) {
    flanks f;
    find_flanks(below, &f);
    for (size_t size = 0; size < ESF_COUNT_OF(GAP_BINS); size++) {
        const size_t width = GAP_BINS[size];
        size_t start = first + 1;
        for (size_t bin = start; bin + width <= last; bin++)
            if (below[bin + width] - below[bin] < below[start + width] - below[start])
                start = bin;
        if (start + width > last)
            return;
        const double rows = below[start + width] - below[start];
        const double *left = f.rows[0][start];
        const double *right = f.rows[1][start + width];
        const double evidence =
            smaller(against_flank(rows, width, left), against_flank(rows, width, right));
        const double expected = smaller(left[2], right[2]) * (double)width / (double)FLANK_BINS[2];
        const double windows = larger(1, (double)sample_rows / (expected + 1));
        const double score = sqrt(2 * evidence) - sqrt(2 * esf_log(EULER * windows));
        if (score > profile->gap_score) {
            profile->gap_score = score;
            profile->gap_half_width = (double)width / 2;
            profile->gap_centre = (double)start + profile->gap_half_width;
        }
    }
}

esf_profile esf_profile_of(const float *along, size_t in_first, size_t count, size_t sample_rows) {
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
    uint32_t histogram[BINS] = {0};
    for (size_t i = 0; i < count; i++)
        if (along[i] >= low && along[i] <= high)
            histogram[(int)((along[i] - low) * scale)]++;
    double below[BINS + 1] = {0};
    double counts[FIT_BINS] = {0};
    for (size_t bin = 0; bin < BINS; bin++) {
        below[bin + 1] = below[bin] + histogram[bin];
        counts[bin / 2] += histogram[bin];
    }
    scan_gaps(below, nearest_bin((humps[0].mean - low) * scale - 0.5, BINS),
              nearest_bin((humps[1].mean - low) * scale - 0.5, BINS), sample_rows, &profile);
    profile.gap_centre = low + profile.gap_centre * bin_width;
    profile.gap_half_width *= bin_width;
    for (hump *h = humps; h < humps + 2; h++)
        *h = (hump){h->rows, (h->mean - low) * scale / 2 - 0.5, h->variance * scale * scale / 4};
    weigh_humps(counts, humps, &profile);
    profile.boundary = low + (profile.boundary + 0.5) * 2 * bin_width;
    profile.narrower_spread *= 2 * bin_width;
    return profile;
}
