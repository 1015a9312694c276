#include "simd/maps/sums.h"

#include <math.h>

static void add_rows(const float *rows, const uint32_t *winner, size_t n, const esf_unit_sums *to) {
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; winner[i] != UINT32_MAX && j < to->d; j++) {
            const float cell = rows[i * to->d + j];
            if (isnan(cell))
                continue;
            to->sums[winner[i] * to->stride + j] += esf_quanta(cell, to->pivots[j]);
            if (to->present)
                to->present[winner[i] * to->stride + j]++;
        }
    }
}

const esf_sums_kernels esf_sums_kernels_scalar = {add_rows};
