/* Choosing the offset and factor of each column. */
#ifndef ESF_DATA_SCALING_H
#define ESF_DATA_SCALING_H

#include "core/data/statistics.h"
#include "core/esfera/dataset.h"

typedef enum esf_column_unit {
    ESF_SHARED_UNIT = 0,
    ESF_OWN_DEVIATION,
    ESF_OWN_RANGE /* of a nearly constant column, whose deviation would blow up its rare values */
} esf_column_unit;

typedef struct esf_scale_choice {
    esf_scale scale;
    const char *reason;
    esf_column_unit *units; /* if set, the standard scaling is only for some of the columns */
} esf_scale_choice;

/* What ESF_SCALE_AUTO stands for with this data, and why. Needs the extents only. */
esf_status esf_choose_scale(const esf_matrix *matrix, const esf_column_statistics *columns,
                            esf_arena *arena, esf_scale_choice *choice);

/* The huge number that seems to stand for the column's missing cells, or 0. */
double esf_find_fill_value(const esf_matrix *matrix, size_t column,
                           const esf_column_statistics *extents);

bool esf_scale_needs_moments(esf_scale scale);

/* Writes an offset and a factor for each column, and returns the distance unit. */
double esf_fit_scale(const esf_scale_choice *choice, const esf_matrix *matrix,
                     const esf_column_statistics *columns, double *offset, double *factor);

#endif
