/* The scalar reference: the definition of distance in plain C. Every other path returns its bits.
 */
#include "simd/search/exact.h"

#include <math.h>

static inline float term(float x, float w, bool dot) {
    if (isnan(x))
        return 0;
    return dot ? x * w : (x - w) * (x - w);
}

/* Sums past the d-th stay zero, and adding zero changes nothing, so they are skipped: the
 * reference is also the yardstick for speed, and should not be slower than plain C has to be. */
static inline float sum_of_terms(const float *row, const float *code, size_t d, bool dot) {
    float sums[ESF_PARTIAL_SUMS];
    size_t used = d < ESF_PARTIAL_SUMS ? d : ESF_PARTIAL_SUMS;
    sums[0] = 0;
    for (size_t j = 0; j < used; j++)
        sums[j] = 0 + term(row[j], code[j], dot);
    for (size_t j = used; j < d; j++)
        sums[j % ESF_PARTIAL_SUMS] += term(row[j], code[j], dot);
    for (size_t half = ESF_PARTIAL_SUMS / 2; half > 0; half /= 2)
        for (; used > half; used--)
            sums[used - 1 - half] += sums[used - 1];
    return sums[0];
}

float esf_reference_distance(const float *row, const float *code, size_t d) {
    return sum_of_terms(row, code, d, false);
}

static float reference_dot(const float *row, const float *code, size_t d) {
    const float dot = sum_of_terms(row, code, d, true);
    return isnan(dot) ? -INFINITY : dot;
}

static float score_of(const esf_pairing *pairing, size_t row, size_t code) {
    const float *x = pairing->rows + row * pairing->d;
    const float *w = pairing->codes + code * pairing->d;
    return pairing->dot ? reference_dot(x, w, pairing->d)
                        : esf_reference_distance(x, w, pairing->d);
}

static bool beats(const esf_pairing *pairing, float score, float other) {
    return pairing->dot ? score > other : score < other;
}

static void rank(const esf_pairing *pairing, const esf_ranking *ranking) {
    for (size_t row = 0; row < pairing->n; row++) {
        uint32_t winner = 0;
        uint32_t runner_up = UINT32_MAX;
        float best = score_of(pairing, row, 0);
        float second = pairing->dot ? -INFINITY : INFINITY;
        for (uint32_t code = 1; code < pairing->k; code++) {
            const float score = score_of(pairing, row, code);
            if (beats(pairing, score, best)) {
                runner_up = winner;
                second = best;
                winner = code;
                best = score;
            } else if (runner_up == UINT32_MAX || beats(pairing, score, second)) {
                runner_up = code;
                second = score;
            }
        }
        ranking->winner[row] = winner;
        ranking->score[row] = best;
        if (ranking->runner_up) {
            ranking->runner_up[row] = runner_up;
            ranking->runner_up_score[row] = second;
        }
    }
}

static void all_scores(const esf_pairing *pairing, float *scores) {
    for (size_t row = 0; row < pairing->n; row++)
        for (size_t code = 0; code < pairing->k; code++)
            scores[row * pairing->k + code] = score_of(pairing, row, code);
}

static void count_inside(const esf_pairing *pairing, const float *radius2, uint64_t *counts) {
    for (size_t row = 0; row < pairing->n; row++)
        for (size_t code = 0; code < pairing->k; code++)
            counts[code] += score_of(pairing, row, code) <= radius2[code];
}

const esf_exact_kernels esf_exact_kernels_scalar = {rank, all_scores, count_inside};
