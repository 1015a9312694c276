#include "core/data/scaled_rows.h"

#include "core/base/error.h"

esf_status esf_dataset_of_scaled_rows(const float *rows, size_t count, const esf_scaling *scaling,
                                      const esf_context *context, esf_arena *arena,
                                      esf_dataset **dataset) {
    double *zeros = ESF_NEW(arena, double, scaling->columns, 1);
    double *ones = ESF_NEW(arena, double, scaling->columns, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t j = 0; j < scaling->columns; j++)
        ones[j] = 1;
    const esf_scaling unchanged = {ESF_SCALE_NONE, scaling->columns,
                                   scaling->names, zeros,
                                   ones,           .distance_unit = scaling->distance_unit};
    return esf_dataset_from_floats_scaled(rows, count, &unchanged, context, dataset);
}
