/* Floats that are hard on kernels. */
#ifndef ESF_VALIDATE_VALUES_H
#define ESF_VALIDATE_VALUES_H

#include "core/esfera/base.h"

/* Roughly from the easiest to read to the hardest. */
typedef enum esf_values {
    ESF_VALUES_TIES,       /* small whole numbers, and both zeros */
    ESF_VALUES_RANDOM,     /* uniform from -1 to 1 */
    ESF_VALUES_CLUSTERED,  /* 40 blobs of unit spread, whose centres have spread 2 */
    ESF_VALUES_TIGHT,      /* such blobs, far apart */
    ESF_VALUES_FLAT,       /* close to a space of three dimensions */
    ESF_VALUES_DUPLICATES, /* copies of a few vectors */
    ESF_VALUES_NEAR_TIES,  /* such copies, moved in their last bits */
    ESF_VALUES_OFFSET,     /* blobs far from the origin */
    ESF_VALUES_MIXED,      /* columns of very different scales */
    ESF_VALUES_OUTLIERS,   /* blobs, with a few rows far outside */
    ESF_VALUES_DENORMAL,   /* the values or their squares are denormal */
    ESF_VALUES_HUGE,       /* their squares or their differences overflow */
    ESF_VALUES_MISSING,    /* blobs with NaN cells, and rows of nothing else */
    ESF_VALUES_COUNT
} esf_values;

const char *esf_values_name(esf_values values);

/* Matrices of one seed share their clusters and scales, and differ by `matrix`. A cell does not
 * depend on the matrix's size, so a smaller case is a corner of a larger one. */
typedef struct esf_values_source {
    esf_values values;
    uint64_t seed, matrix;
    bool finite;
} esf_values_source;

esf_status esf_values_fill(esf_values_source source, size_t rows, size_t columns, float *cells);

#endif
