#include "simd/maps/sums.h"
#include "simd/vec/vec.h"

#include <math.h>

enum {
    /* Wider vectors are no faster, and would leave narrow rows to the scalar loop. */
    WIDE_LANES = VEC_LANES > 4 ? 4 : 2
};

typedef double vf64 __attribute__((vector_size(8 * WIDE_LANES)));
typedef int64_t vi64 __attribute__((vector_size(8 * WIDE_LANES)));

VEC_INLINE void add_to(int64_t *entries, vi64 amounts) {
    vi64 sums;
    memcpy(&sums, entries, sizeof sums);
    sums += amounts;
    memcpy(entries, &sums, sizeof sums);
}

VEC_INLINE void add_row(const float *row, size_t d, const double *pivots, int64_t *sums,
                        int64_t *present, bool gaps) {
    size_t j = 0;
    for (; j + WIDE_LANES <= d; j += WIDE_LANES) {
        vf64 cells = {0};
        VEC_UNROLL
        for (size_t lane = 0; lane < WIDE_LANES; lane++)
            cells[lane] = row[j + lane];
        vf64 pivot;
        memcpy(&pivot, pivots + j, sizeof pivot);
        if (gaps) {
            const vi64 is_number = (vi64)(cells < INFINITY);
            cells = (vf64)((vi64)cells & is_number);
            add_to(present + j, -is_number);
        }
        add_to(sums + j, (vi64)(pivot + cells) - (vi64)pivot);
    }
    for (; j < d; j++) {
        if (gaps && isnan(row[j]))
            continue;
        sums[j] += esf_quanta(row[j], pivots[j]);
        if (gaps)
            present[j]++;
    }
}

static void add_rows(const float *rows, const uint32_t *winner, size_t n, const esf_unit_sums *to) {
    const esf_unit_sums own = *to; /* or each store to a sum would force its fields to be reread */
    for (size_t i = 0; i < n; i++, rows += own.d) {
        if (winner[i] == UINT32_MAX)
            continue;
        const size_t at = winner[i] * own.stride;
        if (own.present)
            add_row(rows, own.d, own.pivots, own.sums + at, own.present + at, true);
        else
            add_row(rows, own.d, own.pivots, own.sums + at, NULL, false);
    }
}

const esf_sums_kernels VEC_NAME(esf_sums_kernels) = {add_rows};
