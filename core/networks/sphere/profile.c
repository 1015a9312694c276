#include "core/networks/sphere/profile.h"

#include "core/base/numbers.h"
#include "core/networks/sphere/sparseness.h"

#include <math.h>

enum {
    BINS = 128,
    FIT_BINS = 64, /* smooth curves are fitted to pairs of bins */
    MIDDLE_BIN = FIT_BINS / 2,
    FLANKS = 4,
    USUAL_FLANK = 2, /* the one that says how many rows a window should hold */
    FIT_ROUNDS = 6,
    BOUNDARY_HALVINGS = 12,
    SQUARINGS = 4,
    LANES = 4
};

static const size_t FLANK_BINS[FLANKS] = {3, 6, 12, 24};
static const size_t GAP_BINS[] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64};
static const double SPAN = 4;           /* standard deviations of each side in the histogram */
static const double POOLING_ROWS = 6;   /* how far each hump's spread leans on the other's */
static const double BIN_VARIANCE = 0.1; /* keeps a hump from shrinking to a point */
static const double LEAST_GAIN = 6;     /* over one Gaussian, below which no plateau is fitted */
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
    for (int bin = 0; bin < FIT_BINS; bin++) {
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
    for (int first = 0; first < FIT_BINS; first += LANES) {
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
static void fit_humps(const float *counts, hump humps[2], float curves[2][FIT_BINS]) {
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
        float shares[2][FIT_BINS];
        for (size_t bin = 0; bin < FIT_BINS; bin++) {
            shares[0][bin] = counts[bin] * (curves[0][bin] / (curves[0][bin] + curves[1][bin]));
            shares[1][bin] = counts[bin] - shares[0][bin];
        }
        humps[0] = summarise(shares[0]);
        humps[1] = summarise(shares[1]);
    }
}

/* The log-likelihood of the best flat top with sloping ends, as boxes and balls look from aside. */
static double fit_plateau(const float *counts, const hump *all) {
    double best = -all->rows * esf_log(FIT_BINS);
    for (int quarters = 1; quarters <= 3; quarters++) {
        const double slope_share = quarters / 4.0;
        const double half = sqrt(3 * all->variance / (1 + slope_share * slope_share));
        const double slope = 2 * half * slope_share;
        double fit = -all->rows * esf_log(2 * half);
        for (int bin = 0; bin < FIT_BINS; bin++) {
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

/* Places come out in fitting bins. */
static void weigh_humps(const float *counts, hump humps[2], esf_profile *profile) {
    float curves[2][FIT_BINS];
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
    profile->over_gaussian = fit + 0.5 * all.rows * esf_log(2 * M_PI * M_E * all.variance);
    const size_t left = nearest_bin(humps[0].mean, FIT_BINS);
    const size_t right = nearest_bin(humps[1].mean, FIT_BINS);
    for (size_t bin = left; bin < right; bin++)
        profile->depth = larger(profile->depth, 1 - sum[bin] / smaller(sum[left], sum[right]));
    if (profile->over_gaussian > LEAST_GAIN)
        profile->over_plateau = fit - fit_plateau(counts, &all);
    profile->boundary = find_boundary(humps);
    profile->narrower_spread = sqrt(smaller(humps[0].variance, humps[1].variance));
}

/* The fullest window of each width that ends by each bin, from the left and from the right. */
typedef struct {
    int32_t rows[2][BINS + 1][FLANKS];
} flanks;

static int32_t fuller(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static void find_flanks(const int32_t *below, size_t first, size_t last, flanks *f) {
    for (size_t size = 0; size < FLANKS; size++) {
        const size_t width = FLANK_BINS[size];
        int32_t most = 0;
        for (size_t bin = 0; bin <= last; bin++)
            f->rows[0][bin][size] = most =
                fuller(most, below[bin] - below[bin - esf_min(bin, width)]);
        most = 0;
        for (size_t bin = BINS + 1; bin-- > first;)
            f->rows[1][bin][size] = most =
                fuller(most, below[esf_min(BINS, bin + width)] - below[bin]);
    }
}

/* The first of the emptiest windows that start from `first` to `last`. */
static size_t emptiest_window(const int32_t *below, size_t first, size_t last, size_t width) {
    int32_t least = INT32_MAX;
    for (size_t bin = first; bin <= last; bin++)
        least = below[bin + width] - below[bin] < least ? below[bin + width] - below[bin] : least;
    while (below[first + width] - below[first] > least)
        first++;
    return first;
}

static double against_flank(double rows, size_t width, const int32_t *flank) {
    double best = 0;
    for (size_t size = 0; size < FLANKS; size++)
        best = larger(best,
                      esf_sparseness(rows, (double)width, flank[size], (double)FLANK_BINS[size]));
    return best;
}

/* Tries windows of all widths between two bins. A sample has room for more narrow windows than wide
 * ones, so chance empties them more often, and they are marked down for it. */
static void scan_gaps(const int32_t *below, size_t first, size_t last, size_t sample_rows,
                      esf_profile *profile) {
    flanks f;
    find_flanks(below, first, last, &f);
    for (size_t size = 0; size < ESF_COUNT_OF(GAP_BINS); size++) {
        const size_t width = GAP_BINS[size];
        if (first + 1 + width > last)
            return;
        const size_t start = emptiest_window(below, first + 1, last - width, width);
        const double rows = below[start + width] - below[start];
        const int32_t *left = f.rows[0][start];
        const int32_t *right = f.rows[1][start + width];
        const double evidence =
            smaller(against_flank(rows, width, left), against_flank(rows, width, right));
        if (evidence < 1)
            continue;
        const double expected = smaller(left[USUAL_FLANK], right[USUAL_FLANK]) * (double)width /
                                (double)FLANK_BINS[USUAL_FLANK];
        const double windows = larger(1, (double)sample_rows / (expected + 1));
        const double score = sqrt(2 * evidence) - sqrt(2 * esf_log(M_E * windows));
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
    int32_t histogram[BINS] = {0};
    for (size_t i = 0; i < count; i++)
        if (along[i] >= low && along[i] <= high)
            histogram[(int)((along[i] - low) * scale)]++;
    int32_t below[BINS + 1] = {0};
    float counts[FIT_BINS] = {0};
    for (size_t bin = 0; bin < BINS; bin++) {
        below[bin + 1] = below[bin] + histogram[bin];
        counts[bin / 2] += (float)histogram[bin];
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
