#include "core/data/bulk.h"

#include "core/base/sort.h"

#include <math.h>

enum {
    TAIL_SHARE = 20
};

void esf_sort_sampled_cells(const esf_matrix *matrix, size_t column, const esf_row_sample *sample,
                            esf_sorted_cells *sorted) {
    sorted->count = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const double cell = esf_matrix_cell(matrix, sample->rows[i], column);
        if (!isnan(cell))
            sorted->values[sorted->count++] = cell + 0.0; /* not -0, which sorts either way */
    }
    esf_sort_numbers(sorted->values, sorted->count);
}

esf_bulk esf_measure_bulk(const esf_matrix *matrix, size_t column, const esf_row_sample *sample) {
    esf_sorted_cells sorted;
    esf_sort_sampled_cells(matrix, column, sample, &sorted);
    if (sorted.count == 0)
        return (esf_bulk){0};
    const size_t tail = sorted.count / TAIL_SHARE;
    return (esf_bulk){sorted.values[sorted.count / 2],
                      sorted.values[sorted.count - 1 - tail] / 2 - sorted.values[tail] / 2};
}
