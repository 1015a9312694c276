#include "core/data/bulk.h"

#include "core/base/numbers.h"

#include <math.h>
#include <string.h>

enum {
    TAIL_SHARE = 20
};

/* A merge sort without branches on the values. A wide table has a sample for every column, and
 * qsort would take longer than the passes over its rows. */
static void sort_sample(esf_sorted_cells *sample) {
    double spare[ESF_MOST_SAMPLED_ROWS], *from = sample->values, *to = spare;
    const size_t count = sample->count;
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t first = 0; first < count; first += 2 * run) {
            const size_t middle = esf_min(first + run, count), end = esf_min(middle + run, count);
            size_t left = first, right = middle, at = first;
            while (left < middle && right < end) {
                const size_t takes_right = from[right] < from[left];
                to[at++] = from[right] < from[left] ? from[right] : from[left];
                right += takes_right;
                left += 1 - takes_right;
            }
            for (size_t rest = left < middle ? left : right; at < end;)
                to[at++] = from[rest++];
        }
        double *merged = to;
        to = from;
        from = merged;
    }
    memmove(sample->values, from, count * sizeof *from);
}

void esf_sort_sampled_cells(const esf_matrix *matrix, size_t column, const esf_row_sample *sample,
                            esf_sorted_cells *sorted) {
    sorted->count = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const double cell = esf_matrix_cell(matrix, sample->rows[i], column);
        if (!isnan(cell))
            sorted->values[sorted->count++] = cell + 0.0; /* not -0, which sorts either way */
    }
    sort_sample(sorted);
}

esf_bulk esf_measure_bulk(const esf_matrix *matrix, size_t column, const esf_row_sample *sample) {
    esf_sorted_cells sorted;
    esf_sort_sampled_cells(matrix, column, sample, &sorted);
    if (sorted.count == 0)
        return (esf_bulk){0};
    const size_t tail = sorted.count / TAIL_SHARE;
    bool has_fractions = false;
    for (size_t i = 0; i < sorted.count && !has_fractions; i++)
        has_fractions = sorted.values[i] != floor(sorted.values[i]);
    return (esf_bulk){sorted.values[sorted.count / 2],
                      sorted.values[sorted.count - 1 - tail] / 2 - sorted.values[tail] / 2,
                      has_fractions};
}

bool esf_bulk_surrounds(const esf_matrix *matrix, size_t column, const esf_row_sample *sample,
                        double value) {
    size_t below = 0, above = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const double cell = esf_matrix_cell(matrix, sample->rows[i], column);
        below += cell <= value;
        above += cell >= value;
        if (esf_min(below, above) > sample->count / TAIL_SHARE)
            return true;
    }
    return false;
}
