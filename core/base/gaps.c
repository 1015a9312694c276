#include "core/base/gaps.h"

#include "core/base/arena.h"

static void add_row(const float *row, size_t d, double *restrict sums, double *restrict counts) {
    for (size_t j = 0; j < d; j++) {
        sums[j] += isnan(row[j]) ? 0.0F : row[j];
        counts[j] += isnan(row[j]) ? 0.0F : 1.0F;
    }
}

esf_status esf_column_means(const float *rows, size_t n, size_t d, float *mean) {
    esf_arena arena = {0};
    double *sums = ESF_NEW(&arena, double, 2, d);
    if (!sums)
        return ESF_ERROR_MEMORY;
    double *counts = sums + d;
    for (size_t i = 0; i < n; i++)
        add_row(rows + i * d, d, sums, counts);
    for (size_t j = 0; j < d; j++)
        mean[j] = (float)(sums[j] / fmax(counts[j], 1));
    esf_arena_free(&arena);
    return ESF_OK;
}
