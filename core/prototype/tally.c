#include "core/prototype/tally.h"

#include "core/base/error.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/team.h"
#include "core/data/dataset.h"
#include "core/numeric/ward.h"
#include "simd/maps/sums.h"

#include <float.h>
#include <math.h>

enum {
    SUM_BITS = 62,  /* no sum of quanta passes 2^62 */
    CELL_BITS = 50, /* nor any cell 2^50, as a pivot requires */
    FRACTION_BITS = FLT_MANT_DIG - 1,
    EXPONENT_BIAS = FLT_MAX_EXP - 1,
    /* The entries of the whole pass. Squares span too wide a range for one quantum, so they are
     * summed exactly, in an entry for each exponent: 2^24 times the rows fits. */
    EXPONENTS = 2 * FLT_MAX_EXP,
    NOT_ADJACENT = EXPONENTS,
    PASS_ENTRIES,
    LINE_ENTRIES = ESF_CACHE_LINE / sizeof(int64_t) /* keeps workers off each other's cache lines */
};

/* The finest power of two in which n numbers, none larger than this, can be summed. With n below
 * 2^r and numbers below 2^e, each is at most 2^(62 - r) quanta, and their sum is below 2^62. */
static double quantum_for(double largest, size_t n) {
    int exponent;
    int row_bits;
    frexp(largest, &exponent);
    frexp((double)n, &row_bits);
    return ldexp(1, exponent - (int)esf_min(CELL_BITS, (size_t)(SUM_BITS - row_bits)));
}

/* From the dataset's extremes, which it has kept within ESF_LARGEST_SCALED. */
static void find_range(const esf_tally *tally, size_t column) {
    const esf_scaling *scaling = esf_dataset_scaling(tally->dataset);
    const esf_column_statistics *range = &tally->dataset->selection.statistics[column];
    const bool known = scaling->scale != ESF_SCALE_UNIT && range->low <= range->high;
    const double low = (range->low - scaling->offset[column]) * scaling->factor[column];
    const double high = (range->high - scaling->offset[column]) * scaling->factor[column];
    tally->low[column] = known ? (float)fmin(low, high) : -1;
    tally->high[column] = known ? (float)fmax(low, high) : 1;
}

static double largest_cell(const esf_tally *tally, size_t column) {
    return fmaxf(-tally->low[column], tally->high[column]);
}

esf_status esf_tally_create(const esf_dataset *dataset, size_t most_units, esf_metric metric,
                            const esf_context *context, esf_tally *tally) {
    const size_t n = esf_dataset_rows(dataset);
    const size_t d = esf_dataset_columns(dataset);
    *tally = (esf_tally){.dataset = dataset, .context = context, .metric = metric, .d = d};
    if (n >> ESF_ROW_BITS)
        return ESF_FAIL(ESF_ERROR_LIMIT, "%zu rows are past the limit of 2^%d", n, ESF_ROW_BITS);
    tally->gaps = esf_dataset_incomplete_rows(dataset) > 0;
    tally->stride = d + ESF_TALLY_PRESENT + (tally->gaps ? d : 0);
    tally->workers = esf_worker_count(context, esf_divide_up(n, esf_scan_block_rows(d)));
    tally->worker_totals = esf_round_up(most_units * tally->stride + PASS_ENTRIES, LINE_ENTRIES);
    tally->worker_farthest = esf_round_up(most_units, LINE_ENTRIES);
    tally->totals = ESF_NEW(&tally->arena, int64_t, tally->workers, tally->worker_totals);
    tally->farthest = ESF_NEW(&tally->arena, int64_t, tally->workers, tally->worker_farthest);
    tally->low = ESF_NEW(&tally->arena, float, d, 1);
    tally->high = ESF_NEW(&tally->arena, float, d, 1);
    tally->quantum = ESF_NEW(&tally->arena, double, d, 1);
    tally->pivots = ESF_NEW(&tally->arena, double, d, 1);
    ESF_TRY(esf_arena_status(&tally->arena));
    for (size_t j = 0; j < d; j++) {
        find_range(tally, j);
        tally->quantum[j] = quantum_for(largest_cell(tally, j), n);
        tally->pivots[j] = esf_pivot(tally->quantum[j]);
    }
    return ESF_OK;
}

void esf_tally_free(esf_tally *tally) {
    esf_arena_free(&tally->arena);
}

esf_status esf_check_code_range(const float *codes, size_t cells) {
    int too_far = 0;
    for (size_t i = 0; i < cells; i++)
        too_far |= !(fabsf(codes[i]) <= 2 * (float)ESF_LARGEST_SCALED);
    if (too_far)
        return ESF_FAIL(ESF_ERROR_INPUT, "the codes lie far outside the range of the data");
    return ESF_OK;
}

/* More than any row's distance from its winner, which is no farther than the first code. Doubling
 * covers rounding, and the floor covers squares too small for a float. */
static double distance_bound(const esf_tally *tally, const float *first_code) {
    double squares = FLT_MIN;
    for (size_t j = 0; j < tally->d; j++) {
        const double reach = largest_cell(tally, j) + fabsf(first_code[j]);
        squares += reach * reach;
    }
    return tally->metric == ESF_METRIC_DOT ? 2 : 2 * sqrt(squares);
}

static void add_square(int64_t *by_exponent, float square) {
    uint32_t bits;
    memcpy(&bits, &square, sizeof bits);
    const uint32_t exponent = bits >> FRACTION_BITS;
    const uint32_t leading_one = 1U << FRACTION_BITS;
    by_exponent[exponent] += (bits & (leading_one - 1)) | (exponent ? leading_one : 0);
}

typedef struct {
    const esf_tally *tally;
    const esf_adjacency *adjacency;
} pass_job;

static esf_status add_block(void *argument, const esf_scan_block *block) {
    const pass_job *job = argument;
    const esf_tally tally = *job->tally; /* or each store would force its fields to be reread */
    const esf_matches matches = block->matches;
    int64_t *totals = tally.totals + block->task->worker * tally.worker_totals;
    int64_t *farthest = tally.farthest + block->task->worker * tally.worker_farthest;
    int64_t *after_sums = totals + tally.d;
    int64_t *whole = totals + tally.units * tally.stride;
    const esf_unit_sums sums = {tally.d, tally.pivots, tally.stride, totals,
                                tally.gaps ? after_sums + ESF_TALLY_PRESENT : NULL};
    ESF_KERNELS(esf_sums_kernels, tally.context->isa)
        ->add_rows(block->rows, matches.winner, block->count, &sums);
    const double pivot = esf_pivot(tally.distance_quantum);
    for (size_t i = 0, count = block->count, first = block->first; i < count; i++) {
        const uint32_t unit = matches.winner[i];
        if (unit == ESF_NO_UNIT)
            continue;
        const float square = esf_squared_gap(matches.score[i], tally.metric);
        int64_t *entries = after_sums + unit * tally.stride;
        entries[ESF_TALLY_ROWS]++;
        entries[ESF_TALLY_DISTANCE] += esf_quanta(esf_shown_gap(square, tally.metric), pivot);
        add_square(whole, square);
        const int64_t key = esf_far_key(square, first + i);
        if (key > farthest[unit])
            farthest[unit] = key;
    }
    for (size_t i = 0; job->adjacency && i < block->count; i++)
        whole[NOT_ADJACENT] +=
            matches.runner_up[i] != ESF_NO_UNIT &&
            !job->adjacency->holds(job->adjacency->grid, matches.winner[i], matches.runner_up[i]);
    return ESF_OK;
}

static void clear(esf_tally *tally) {
    for (size_t worker = 0; worker < tally->workers; worker++) {
        memset(tally->totals + worker * tally->worker_totals, 0,
               tally->total_count * sizeof *tally->totals);
        memset(tally->farthest + worker * tally->worker_farthest, 0,
               tally->units * sizeof *tally->farthest);
    }
}

static void combine_workers(esf_tally *tally) {
    for (size_t worker = 1; worker < tally->workers; worker++) {
        const int64_t *totals = tally->totals + worker * tally->worker_totals;
        const int64_t *farthest = tally->farthest + worker * tally->worker_farthest;
        for (size_t i = 0, count = tally->total_count; i < count; i++)
            tally->totals[i] += totals[i];
        for (size_t unit = 0; unit < tally->units; unit++)
            if (farthest[unit] > tally->farthest[unit])
                tally->farthest[unit] = farthest[unit];
    }
}

esf_status esf_tally_rows(esf_tally *tally, const float *codes, size_t units,
                          const esf_adjacency *adjacency) {
    const size_t n = esf_dataset_rows(tally->dataset);
    ESF_TRY(esf_check_code_range(codes, units * tally->d));
    tally->units = units;
    tally->total_count = units * tally->stride + PASS_ENTRIES;
    tally->distance_quantum = quantum_for(distance_bound(tally, codes), n);
    clear(tally);
    pass_job job = {tally, adjacency};
    const esf_scan scan = {.dataset = tally->dataset,
                           .count = n,
                           .codes = codes,
                           .units = units,
                           .metric = tally->metric,
                           .runner_up = adjacency != NULL,
                           .visit = add_block,
                           .job = &job};
    ESF_TRY(esf_scan_share(&scan, tally->context));
    combine_workers(tally);
    ESF_TRY(esf_team_combine(tally->context, ESF_COMBINE_SUM, tally->totals, tally->total_count));
    return esf_team_combine(tally->context, ESF_COMBINE_MAX, tally->farthest, units);
}

double esf_tally_unit_distance(const esf_tally *tally, size_t unit) {
    const int64_t *entries = esf_tally_entries(tally, unit) + tally->d;
    return (double)entries[ESF_TALLY_DISTANCE] * tally->distance_quantum /
           fmax((double)entries[ESF_TALLY_ROWS], 1);
}

esf_pass_errors esf_tally_errors(const esf_tally *tally) {
    int64_t rows = 0;
    int64_t distance = 0;
    for (size_t unit = 0; unit < tally->units; unit++) {
        rows += esf_tally_unit_rows(tally, unit);
        distance += esf_tally_entries(tally, unit)[tally->d + ESF_TALLY_DISTANCE];
    }
    const int64_t *whole = esf_tally_entries(tally, tally->units);
    double squares = 0;
    for (int exponent = 0; exponent < EXPONENTS; exponent++)
        if (whole[exponent])
            squares += ldexp((double)whole[exponent],
                             (exponent ? exponent : 1) - EXPONENT_BIAS - FRACTION_BITS);
    const double divisor = fmax((double)rows, 1);
    return (esf_pass_errors){(double)rows, (double)distance * tally->distance_quantum / divisor,
                             squares / divisor, (double)whole[NOT_ADJACENT] / divisor};
}

esf_status esf_group_units(const esf_tally *tally, const float *codes, size_t wanted,
                           int32_t *group_of_unit, size_t *groups) {
    esf_arena arena = {0};
    float *weights = ESF_NEW(&arena, float, tally->units, 1);
    ESF_TRY(esf_arena_status(&arena));
    for (size_t unit = 0; unit < tally->units; unit++)
        weights[unit] = (float)esf_tally_unit_rows(tally, unit);
    const esf_weighted_points points = {codes, weights, tally->units, tally->d};
    const esf_status status =
        esf_ward_groups(&points, wanted, tally->context, group_of_unit, groups);
    esf_arena_free(&arena);
    return status;
}
