/* Writing a workload. A file validate/workloads/NAME.c that ends in ESF_WORKLOADS(NAME, ...) is
 * validated, benchmarked, guarded and part of the determinism matrix.
 *
 * An entry only trains. The framework makes the data, labels it with the model, measures quality,
 * and digests every tensor, fact and label. */
#ifndef ESF_VALIDATE_WORKLOAD_H
#define ESF_VALIDATE_WORKLOAD_H

#include "core/esfera.h"
#include "validate/shape.h"

typedef enum esf_size {
    ESF_SIZE_SMALL,  /* for emulators and callgrind: about 30 ms on the scalar kernels, yet with
                        enough rows that threads share the work */
    ESF_SIZE_MEDIUM, /* for `esfera validate`: about 0.2 s on the scalar kernels */
    ESF_SIZE_LARGE,  /* for benchmarks: about 0.2 s on the fastest */
    ESF_SIZE_COUNT
} esf_size;

/* What a network learns from: generated rows, or those of `esfera validate DATA`. */
typedef struct esf_problem {
    const esf_dataset *dataset;
    const esf_categories *truth; /* never NULL for a supervised workload */
    const double *target;        /* for regression: a number for each row, wherever truth is */
    size_t k;                    /* the shape's; at most the number of rows */
    uint64_t seed;
    int variant; /* from the workload's entry */
} esf_problem;

typedef struct esf_workload {
    const char *name; /* unique; letters, digits, '_' and '.' */
    esf_status (*train)(const esf_problem *problem, const esf_context *context, esf_model **model);
    int variant; /* lets entries share a function */
    bool supervised;
    esf_dims shapes[ESF_SIZE_COUNT]; /* k means what `train` likes: units, say */

    /* The data: Gaussian blobs of unit spread, unless `draw` is set. Make it hard enough that a
     * loss of quality would show. */
    size_t classes;    /* 0: 8 */
    double separation; /* the spread of the blobs' centres; 0: 2 */
    bool missing_cells;
    esf_scale scale;
    /* Writes n rows of d, and a class below `classes` for each. */
    esf_status (*draw)(esf_dims shape, uint64_t seed, float *rows, int32_t *class_of_row);
} esf_workload;

#define ESF_WORKLOADS(file, ...) const esf_workload esf_##file##_workloads[] = {__VA_ARGS__, {0}}

#endif
