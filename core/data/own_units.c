#include "core/data/own_units.h"

#include "core/base/error.h"
#include "core/base/isa.h"
#include "core/data/dataset.h"

#include <math.h>
#include <string.h>

enum {
    EXACT_POWERS_OF_TEN = 23
};

struct esf_row_scaler {
    esf_dataset empty; /* of packed doubles; each call lends rows to a copy of it */
};

static const double *tiled(const double *values, size_t columns, esf_arena *arena) {
    double *copy = ESF_NEW(arena, double, esf_tile_period(columns), 1);
    if (copy)
        esf_tile_repeat(memcpy(copy, values, columns * sizeof *copy), columns);
    return copy;
}

const esf_row_scaler *esf_row_scaler_prepare(const esf_scaling *scaling, esf_isa isa,
                                             esf_arena *arena) {
    const size_t d = scaling->columns;
    size_t *column_at = ESF_NEW(arena, size_t, d, 1);
    for (size_t j = 0; column_at && j < d; j++)
        column_at[j] = j * sizeof(double);
    esf_row_scaler scaler = {{.selection = {.count = d,
                                            .cells = {.columns = d,
                                                      .row_bytes = d * sizeof(double),
                                                      .column_at = column_at,
                                                      .type = ESF_CELL_F64,
                                                      .packed = true}},
                              .scaling = *scaling,
                              .kernels = ESF_KERNELS(esf_scale_kernels, isa)}};
    scaler.empty.scaling.offset = tiled(scaling->offset, d, arena);
    scaler.empty.scaling.factor = tiled(scaling->factor, d, arena);
    return esf_arena_copy(arena, &scaler, 1, sizeof scaler);
}

esf_status esf_row_scaler_apply(const esf_row_scaler *scaler, const double *rows, size_t first,
                                size_t count, float *scaled) {
    esf_dataset dataset = scaler->empty;
    const esf_scaling *scaling = &dataset.scaling;
    const size_t d = scaling->columns;
    rows += first * d;
    dataset.selection.cells.base = (const char *)rows;
    dataset.selection.cells.rows = count;
    esf_dataset_block(&dataset, 0, count, scaled);
    for (size_t i = 0; i < count * d; i++)
        if (isinf(rows[i]) || fabsf(scaled[i]) > (float)ESF_LARGEST_SCALED)
            return ESF_FAIL(ESF_ERROR_INPUT,
                            "row %zu (counting from 0), column '%s': %g lies too far from the "
                            "column's centre, %g, for distances to be computed",
                            first + i / d, scaling->names[i % d], rows[i], scaling->offset[i % d]);
    return ESF_OK;
}

double esf_unscaled_cell(const esf_scaling *scaling, size_t column, float cell) {
    const double offset = scaling->offset[column], factor = scaling->factor[column];
    const double exact = cell / factor + offset;
    double power = 1;
    for (int decimals = 0; decimals < EXACT_POWERS_OF_TEN; decimals++) {
        const double rounded = nearbyint(exact * power) / power;
        if ((float)((rounded - offset) * factor) == cell)
            return rounded;
        power *= 10;
    }
    return exact;
}
