/* Rows that are already scaled, as a dataset. */
#ifndef ESF_DATA_SCALED_ROWS_H
#define ESF_DATA_SCALED_ROWS_H

#include "core/base/arena.h"
#include "core/esfera/dataset.h"

/* Keeps the scaling's names and distance unit. The rows and the arena must outlive the dataset. */
esf_status esf_dataset_of_scaled_rows(const float *rows, size_t count, const esf_scaling *scaling,
                                      const esf_context *context, esf_arena *arena,
                                      esf_dataset **dataset);

#endif
