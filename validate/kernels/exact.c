/* The exhaustive kernels of simd/search/exact.h. */
#include "simd/search/exact.h"
#include "validate/kernel.h"

enum {
    DOT = 1,
    RUNNER_UP = 2
};

static esf_pairing draw_pairing(esf_case *c) {
    esf_pairing pairing = {.n = c->n, .k = c->k, .d = c->d, .dot = c->variant & DOT};
    pairing.rows = esf_case_rows(c, c->n, c->d);
    pairing.codes = esf_case_finite(c, c->k, c->d);
    c->flops = (pairing.dot ? 2 : 3) * (double)(c->n * c->k * c->d);
    return pairing;
}

static void check_rank(esf_case *c) {
    const esf_pairing pairing = draw_pairing(c);
    const size_t seconds = c->variant & RUNNER_UP ? c->n : 0;
    esf_ranking ranking = {0};
    ranking.winner = ESF_CASE_OUTPUT(c, uint32_t, c->n);
    ranking.score = ESF_CASE_OUTPUT(c, float, c->n);
    if (seconds) {
        ranking.runner_up = ESF_CASE_OUTPUT(c, uint32_t, c->n);
        ranking.runner_up_score = ESF_CASE_OUTPUT(c, float, c->n);
    }
    while (esf_case_running(c))
        ESF_KERNELS(esf_exact_kernels, c->context.isa)->rank(&pairing, &ranking);
    ESF_CASE_COMPARE(c, ranking.winner, c->n);
    ESF_CASE_COMPARE(c, ranking.score, c->n);
    ESF_CASE_COMPARE(c, ranking.runner_up, seconds);
    ESF_CASE_COMPARE(c, ranking.runner_up_score, seconds);
}

static void check_scores(esf_case *c) {
    const esf_pairing pairing = draw_pairing(c);
    const size_t pairs = c->n * c->k;
    float *scores = ESF_CASE_OUTPUT(c, float, pairs);
    while (esf_case_running(c))
        ESF_KERNELS(esf_exact_kernels, c->context.isa)->scores(&pairing, scores);
    ESF_CASE_COMPARE(c, scores, pairs);
}

/* Each sphere's surface passes exactly through a row, and the counts do not start at zero. */
static void check_count_inside(esf_case *c) {
    const esf_pairing pairing = draw_pairing(c);
    float *radius2 = ESF_CASE_OUTPUT(c, float, c->k);
    uint64_t *counts = ESF_CASE_OUTPUT(c, uint64_t, c->k);
    for (size_t code = 0; code < c->k; code++) {
        const float *row = pairing.rows + esf_random_below(&c->random, c->n) * c->d;
        radius2[code] = esf_reference_distance(row, pairing.codes + code * c->d, c->d);
        counts[code] = UINT32_MAX - code;
    }
    while (esf_case_running(c))
        ESF_KERNELS(esf_exact_kernels, c->context.isa)->count_inside(&pairing, radius2, counts);
    ESF_CASE_COMPARE(c, counts, c->k);
}

#define LARGEST .largest = {80, 70, 140}

ESF_KERNEL_CHECKS(exact,
                  {"exact.rank", check_rank, LARGEST,
                   .timed = {{512, 100, 16},
                             {4096, 30, 2},
                             {1024, 256, 3},
                             {512, 256, 8},
                             {512, 100, 32},
                             {128, 256, 128},
                             {64, 100, 784},
                             {1 << 18, 1, 16}}},
                  {"exact.rank_runner_up", check_rank, RUNNER_UP, LARGEST,
                   .timed = {{512, 100, 16}, {4096, 30, 2}}},
                  {"exact.rank_dot", check_rank, DOT, LARGEST, .timed = {{512, 100, 32}}},
                  {"exact.rank_dot_runner_up", check_rank, DOT | RUNNER_UP, LARGEST},
                  {"exact.scores", check_scores, LARGEST, .timed = {{512, 100, 16}, {4096, 30, 2}}},
                  {"exact.scores_dot", check_scores, DOT, LARGEST},
                  {"exact.count_inside", check_count_inside, LARGEST,
                   .timed = {{512, 100, 16}, {4096, 30, 2}}});
