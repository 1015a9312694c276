/* A pass over a matrix, in fixed blocks of rows that workers and ranks share out. */
#ifndef ESF_DATA_PASS_H
#define ESF_DATA_PASS_H

#include "core/data/matrix.h"

size_t esf_block_count(const esf_matrix *matrix);
size_t esf_block_start(const esf_matrix *matrix, size_t block);
size_t esf_block_of_row(const esf_matrix *matrix, size_t row);
bool esf_owns_block(const esf_matrix *matrix, const esf_context *context, size_t block);

typedef struct esf_pass {
    const esf_matrix *matrix;
    const esf_context *context;
    const esf_scale_kernels *kernels;
    size_t blocks, workers;
    size_t period, stride; /* a worker's totals: how many, and how far apart from the next's */
} esf_pass;

esf_pass esf_plan_pass(const esf_matrix *matrix, const esf_context *context);

/* Hears of a cell that is missing or beyond its bounds. A block's cells come in order. */
typedef void esf_outside_fn(void *visitor, size_t row, size_t column, double cell);

/* Visits a block, if this rank owns it. The bounds run on for a tile's period. */
void esf_visit_outside(const esf_pass *pass, size_t block, const double *low, const double *high,
                       esf_outside_fn *visit, void *visitor);

#endif
