/* The adjusted Rand index and normalised mutual information of a contingency table. */
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/metrics/contingency.h"

#include <stdlib.h>

/* What both figures need of a way to divide the rows into groups. */
typedef struct {
    size_t groups;
    __uint128_t pairs; /* ordered pairs of rows that share a group */
    double entropy;
} partition;

static int compare_cells(const void *left, const void *right) {
    const esf_contingency_cell *a = left;
    const esf_contingency_cell *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->second > b->second) - (a->second < b->second);
}

static void add_group(partition *sum, uint64_t rows, uint64_t all_rows) {
    const double share = (double)rows / (double)all_rows;
    sum->groups++;
    sum->pairs += (__uint128_t)rows * (rows - 1);
    sum->entropy -= share * esf_log(share);
}

/* Sorts the cells, which also fixes the order of every sum. */
static partition by_first_label(esf_contingency_cell *cells, size_t count, uint64_t all_rows) {
    qsort(cells, count, sizeof *cells, compare_cells);
    partition sum = {0};
    uint64_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        rows += cells[i].rows;
        if (i + 1 == count || cells[i + 1].first != cells[i].first) {
            add_group(&sum, rows, all_rows);
            rows = 0;
        }
    }
    return sum;
}

/* The four kinds of pair are counted exactly, so only the last few operations round. */
static double adjusted_rand(partition first, partition second, partition joint, uint64_t rows) {
    const double both = (double)joint.pairs;
    const double only_first = (double)(first.pairs - joint.pairs);
    const double only_second = (double)(second.pairs - joint.pairs);
    const double neither =
        (double)((__uint128_t)rows * (rows - 1) + joint.pairs - first.pairs - second.pairs);
    return 2 * (both * neither - only_first * only_second) /
           ((both + only_first) * (only_first + neither) +
            (both + only_second) * (only_second + neither));
}

static double normalised_information(partition first, partition second, partition joint) {
    if (first.groups == 1 || second.groups == 1)
        return 0;
    const double entropies = first.entropy + second.entropy;
    const double ratio = 2 * (entropies - joint.entropy) / entropies;
    return ratio < 0 ? 0 : ratio > 1 ? 1 : ratio;
}

static esf_agreement agreement_of(esf_contingency_cell *cells, size_t count) {
    uint64_t rows = 0;
    for (size_t i = 0; i < count; i++)
        rows += cells[i].rows;
    const partition first = by_first_label(cells, count, rows);
    partition joint = {0};
    for (size_t i = 0; i < count; i++) {
        add_group(&joint, cells[i].rows, rows);
        cells[i] = (esf_contingency_cell){cells[i].second, cells[i].first, cells[i].rows};
    }
    const partition second = by_first_label(cells, count, rows);
    if (first.groups == count && second.groups == count)
        return (esf_agreement){1, 1, rows, count, count};
    return (esf_agreement){adjusted_rand(first, second, joint, rows),
                           normalised_information(first, second, joint), rows, first.groups,
                           second.groups};
}

esf_status esf_contingency_agreement(const esf_contingency *table, esf_agreement *agreement) {
    if (!table || !agreement)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the contingency table or the agreement is NULL");
    esf_arena arena = {0};
    esf_contingency_cell *cells = ESF_NEW(&arena, esf_contingency_cell, table->cells, 1);
    if (!cells)
        return ESF_ERROR_MEMORY;
    size_t count = 0;
    for (size_t slot = 0; slot < table->slot_count; slot++)
        if (table->slots[slot].rows > 0)
            cells[count++] = table->slots[slot];
    const esf_float_mode host_mode = esf_float_mode_enter();
    *agreement = agreement_of(cells, count);
    esf_float_mode_leave(host_mode);
    esf_arena_free(&arena);
    return ESF_OK;
}

esf_status esf_compare_labels(const int32_t *first, const int32_t *second, size_t n,
                              esf_agreement *agreement) {
    esf_contingency *table = NULL;
    ESF_TRY(esf_contingency_create(&table));
    esf_status status = esf_contingency_add(table, first, second, n);
    if (status == ESF_OK)
        status = esf_contingency_agreement(table, agreement);
    esf_contingency_free(table);
    return status;
}

esf_status esf_adjusted_rand_index(const int32_t *first, const int32_t *second, size_t n,
                                   double *index) {
    if (!index)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the place for the index is NULL");
    esf_agreement agreement;
    ESF_TRY(esf_compare_labels(first, second, n, &agreement));
    *index = agreement.adjusted_rand_index;
    return ESF_OK;
}
