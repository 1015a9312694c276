/* Times esf_search against the direct search that its plan may replace, over a grid of shapes, and
 * one row against a prepared codebook. Its argument names the kind of values; see values.h. */
#include "bench/guard/verdict.h"
#include "core/base/arena.h"
#include "core/base/call.h"
#include "core/base/error.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/esfera/search.h"
#include "core/search/arguments.h"
#include "simd/search/exact.h"
#include "validate/clock.h"
#include "validate/values.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_ROWS = 20000,
    MOST_CODES = 2000,
    MOST_TERMS = 200000000,  /* in one call */
    TERMS_PER_TURN = 400000, /* short calls are repeated, to outlast the clock's own cost */
    TERMS_PER_CALL = 400,    /* what a call's checks are worth */
    TURNS = 7
};

static const size_t COLUMNS[] = {1, 2, 3, 4, 5, 8, 13, 16, 24, 64, 200, 784};
static const size_t CODES[] = {1, 2, 5, 10, 30, 100, 400, MOST_CODES};
static const size_t ROWS[] = {1, 3, 10, 40, 100, 400, 2000, MOST_ROWS};
static const double TOLERATED = 1.1;
static const esf_context ONE_THREAD = {.threads = 1};

static uint32_t winners[MOST_ROWS];
static float scores[MOST_ROWS];

static esf_status search_by_plan(const esf_pairing *p) {
    return esf_search(p->rows, p->n, p->codes, p->k, p->d, ESF_METRIC_EUCLIDEAN, &ONE_THREAD,
                      &(esf_matches){.winner = winners, .score = scores});
}

static esf_status search_directly(const esf_pairing *p) {
    ESF_TRY(esf_check_codes(p->codes, p->k, p->d, ESF_METRIC_EUCLIDEAN));
    ESF_TRY(esf_check_rows(p->rows, p->n, p->d, winners));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, &ONE_THREAD));
    ESF_KERNELS(esf_exact_kernels, call.context.isa)
        ->rank(p, &(esf_ranking){.winner = winners, .score = scores});
    return esf_call_end(&call, ESF_OK);
}

static esf_status time_calls(esf_status (*search)(const esf_pairing *), const esf_pairing *p,
                             double *seconds) {
    const size_t calls = esf_divide_up(TERMS_PER_TURN, p->n * p->k * p->d + TERMS_PER_CALL);
    const double start = esf_clock_seconds(1);
    for (size_t call = 0; call < calls; call++)
        ESF_TRY(search(p));
    *seconds = (esf_clock_seconds(1) - start) / (double)calls;
    return ESF_OK;
}

typedef struct {
    size_t shapes, slower;
    double worst;
} totals;

static esf_status compare_shape(const esf_pairing *p, totals *total) {
    double ratios[TURNS];
    double direct = 0;
    for (size_t turn = 0; turn < TURNS; turn++) {
        ESF_TRY(time_calls(search_directly, p, &direct));
        ESF_TRY(time_calls(search_by_plan, p, &ratios[turn]));
        ratios[turn] /= direct;
    }
    const double ratio = bench_median(ratios, TURNS);
    if (ratio > TOLERATED)
        printf("%zu rows, %zu codes, %zu columns: %.2f times the direct search's %.0f ns\n", p->n,
               p->k, p->d, ratio, direct * 1e9);
    total->shapes++;
    total->slower += ratio > TOLERATED;
    total->worst = ratio > total->worst ? ratio : total->worst;
    return ESF_OK;
}

static esf_status time_single_rows(const esf_pairing *p) {
    esf_codebook *codebook = NULL;
    esf_status status =
        esf_codebook_prepare(p->codes, p->k, p->d, ESF_METRIC_EUCLIDEAN, 0, NULL, &codebook);
    const double start = esf_clock_seconds(1);
    for (size_t row = 0; status == ESF_OK && row < MOST_ROWS; row++)
        status = esf_codebook_search(codebook, p->rows + row * p->d, 1, NULL,
                                     &(esf_matches){.winner = winners, .score = scores});
    if (status == ESF_OK)
        printf("one row, %zu prepared codes, %zu columns: %.0f ns\n", p->k, p->d,
               (esf_clock_seconds(1) - start) * 1e9 / MOST_ROWS);
    esf_codebook_free(codebook);
    return status;
}

static esf_status sweep_columns(esf_values values, size_t d, esf_arena *arena, totals *total) {
    float *rows = ESF_NEW(arena, float, MOST_ROWS + MOST_CODES, d);
    ESF_TRY(esf_arena_status(arena));
    float *codes = rows + MOST_ROWS * d;
    ESF_TRY(esf_values_fill((esf_values_source){values, 1, 0, false}, MOST_ROWS, d, rows));
    ESF_TRY(esf_values_fill((esf_values_source){values, 1, 1, true}, MOST_CODES, d, codes));
    for (const size_t *k = CODES; k < CODES + ESF_COUNT_OF(CODES); k++)
        for (const size_t *n = ROWS; n < ROWS + ESF_COUNT_OF(ROWS); n++)
            if (*n * *k * d <= MOST_TERMS)
                ESF_TRY(compare_shape(&(esf_pairing){rows, codes, *n, *k, d, false}, total));
    return time_single_rows(&(esf_pairing){rows, codes, 1, MOST_CODES, d, false});
}

int main(int count, char **arguments) {
    const char *wanted = count > 1 ? arguments[1] : "clustered";
    esf_values values = 0;
    while (values < ESF_VALUES_COUNT && strcmp(esf_values_name(values), wanted) != 0)
        values++;
    if (count > 2 || values == ESF_VALUES_COUNT) {
        fputs("usage: esfera-sweep [clustered | random | duplicates | missing ...]\n", stderr);
        return 2;
    }
    totals total = {0};
    for (size_t i = 0; i < ESF_COUNT_OF(COLUMNS); i++) {
        esf_arena arena = {0};
        const esf_status status = sweep_columns(values, COLUMNS[i], &arena, &total);
        esf_arena_free(&arena);
        if (status != ESF_OK) {
            fprintf(stderr, "esfera-sweep: %s\n", esf_last_error());
            return 1;
        }
    }
    printf("%zu of %zu shapes take over %.1f times the direct search's time; the worst, %.2f\n",
           total.slower, total.shapes, TOLERATED, total.worst);
    return 0;
}
