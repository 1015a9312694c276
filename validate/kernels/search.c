/* The public search, whose fast paths must return the bits of the exhaustive reference. */
#include "core/esfera/search.h"
#include "core/base/numbers.h"
#include "validate/kernel.h"

#include <math.h>

enum {
    DOT = 1,
    RUNNER_UP = 2,
    GAPS = 4,
    GRAPH = 8,
    MOST_NEIGHBOURS = 40,
    TIMED_NEIGHBOURS = 15
};

typedef struct {
    const float *rows, *codes;
    esf_metric metric;
    esf_matches matches;
} query;

/* A few rows sit on a code or halfway between two, where a bound has the least room. */
static void plant_hard_rows(esf_case *c, float *rows, const float *codes) {
    if (c->values == ESF_VALUES_CLUSTERED)
        return;
    for (size_t row = 3; row < c->n; row += 8) {
        const size_t first = esf_random_below(&c->random, c->k);
        const size_t second = row % 16 == 3 ? first : esf_random_below(&c->random, c->k);
        for (size_t j = 0; j < c->d; j++)
            rows[row * c->d + j] = codes[first * c->d + j] / 2 + codes[second * c->d + j] / 2;
    }
}

static query draw_query(esf_case *c) {
    query q = {.metric = c->variant & DOT ? ESF_METRIC_DOT : ESF_METRIC_EUCLIDEAN};
    float *rows = esf_case_rows(c, c->n, c->d);
    q.rows = rows;
    q.codes = esf_case_finite(c, c->k, c->d);
    plant_hard_rows(c, rows, q.codes);
    for (size_t row = 0; c->variant & GAPS && row < c->n; row++)
        rows[row * c->d + esf_random_below(&c->random, c->d)] = NAN;
    q.matches.winner = ESF_CASE_OUTPUT(c, uint32_t, c->n);
    q.matches.score = ESF_CASE_OUTPUT(c, float, c->n);
    if (c->variant & RUNNER_UP) {
        q.matches.runner_up = ESF_CASE_OUTPUT(c, uint32_t, c->n);
        q.matches.runner_up_score = ESF_CASE_OUTPUT(c, float, c->n);
    }
    return q;
}

static void compare_matches(esf_case *c, esf_matches matches) {
    const size_t seconds = matches.runner_up ? c->n : 0;
    ESF_CASE_COMPARE(c, matches.winner, c->n);
    ESF_CASE_COMPARE(c, matches.score, c->n);
    ESF_CASE_COMPARE(c, matches.runner_up, seconds);
    ESF_CASE_COMPARE(c, matches.runner_up_score, seconds);
}

/* No flops are given: the fast paths skip most of the arithmetic. */
static void check_search(esf_case *c) {
    const query q = draw_query(c);
    esf_status status = ESF_OK;
    while (esf_case_running(c))
        status = esf_search(q.rows, c->n, q.codes, c->k, c->d, q.metric, &c->context, &q.matches);
    ESF_CASE_EXPECT(c, status == ESF_OK);
    compare_matches(c, q.matches);
}

/* A codebook that expects very many rows takes the fast paths however few come, so this reaches
 * large codebooks at little cost to the reference. */
static void check_prepared(esf_case *c) {
    const query q = draw_query(c);
    esf_codebook *book = NULL;
    esf_status status = esf_codebook_prepare(q.codes, c->k, c->d, q.metric, 0, &c->context, &book);
    ESF_CASE_EXPECT(c, status == ESF_OK);
    while (esf_case_running(c))
        status = esf_codebook_search(book, q.rows, c->n, &c->context, &q.matches);
    esf_codebook_free(book);
    ESF_CASE_EXPECT(c, status == ESF_OK);
    compare_matches(c, q.matches);
}

/* A graph is that of the k + 1 codes. */
static void check_neighbours(esf_case *c) {
    const query q = draw_query(c);
    const bool graph = c->variant & GRAPH;
    const size_t n = graph ? c->k + 1 : c->n;
    const float *table = graph ? esf_case_finite(c, n, c->d) : NULL;
    const size_t count = esf_min(c->values == ESF_VALUES_CLUSTERED
                                     ? TIMED_NEIGHBOURS
                                     : 1 + esf_random_below(&c->random, MOST_NEIGHBOURS),
                                 c->k);
    const esf_neighbours found = {count, ESF_CASE_OUTPUT(c, uint32_t, n * count),
                                  ESF_CASE_OUTPUT(c, float, n *count)};
    esf_status status = ESF_OK;
    while (esf_case_running(c))
        status = graph
                     ? esf_neighbour_graph(table, n, c->d, q.metric, &c->context, &found)
                     : esf_search_k(q.rows, n, q.codes, c->k, c->d, q.metric, &c->context, &found);
    ESF_CASE_EXPECT(c, status == ESF_OK);
    ESF_CASE_COMPARE(c, found.index, n * count);
    ESF_CASE_COMPARE(c, found.score, n * count);
}

#define MANY_ROWS                                                                                  \
    .smallest = {1024, 32, 1}, .largest = {8200, 2100, 300}, .cases = 7, .threaded = true
#define MANY_CODES .smallest = {1, 16, 1}, .largest = {130, 2100, 300}, .cases = 39

ESF_KERNEL_CHECKS(search,
                  {"search.nearest", check_search, MANY_ROWS,
                   .timed = {{8192, 100, 16},
                             {65536, 30, 2},
                             {16384, 2048, 2},
                             {16384, 1024, 5},
                             {8192, 1024, 32},
                             {4096, 512, 128},
                             {2048, 200, 784}}},
                  {"search.runner_up", check_search, RUNNER_UP, MANY_ROWS,
                   .timed = {{8192, 100, 16}, {16384, 2048, 2}}},
                  {"search.dot", check_search, DOT, MANY_ROWS, .timed = {{8192, 100, 32}}},
                  {"search.gaps", check_search, GAPS, MANY_CODES, .timed = {{4096, 400, 32}}},
                  {"search.neighbours", check_neighbours, MANY_CODES, .timed = {{1024, 4096, 32}}},
                  {"search.neighbours_dot", check_neighbours, DOT, MANY_CODES},
                  {"search.graph", check_neighbours, GRAPH, .largest = {1, 4200, 20}, .cases = 7,
                   .threaded = true, .timed = {{1, 8192, 3}}},
                  {"search.small", check_search, RUNNER_UP, .largest = {80, 70, 140}, .cases = 130},
                  {"search.prepared", check_prepared, MANY_CODES,
                   .timed = {{1024, 1024, 16}, {1, 1024, 16}}},
                  {"search.prepared_plane", check_prepared, .smallest = {64, 1500, 2},
                   .largest = {130, 2100, 2}, .cases = 2,
                   .skipped_values = ~(1U << ESF_VALUES_CLUSTERED), .threaded = true},
                  {"search.prepared_runner_up", check_prepared, RUNNER_UP, MANY_CODES},
                  {"search.prepared_dot", check_prepared, DOT, MANY_CODES},
                  {"search.prepared_dot_runner_up", check_prepared, DOT | RUNNER_UP, MANY_CODES});
