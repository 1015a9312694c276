/* Column statistics whose bits do not depend on how the rows are shared out: extremes and counts
 * combine in any order, and the sums of each fixed block of rows are added up as integers. Each
 * rank of a team reads its own blocks, and all get the same results. */
#ifndef ESF_DATA_STATISTICS_H
#define ESF_DATA_STATISTICS_H

#include "core/data/matrix.h"

typedef struct esf_column_statistics {
    double low, high; /* low is above high if the column has no numbers */
    size_t missing;
    double mean, deviation;
} esf_column_statistics;

/* Half the range, which cannot overflow; 0 for a constant or empty column. */
static inline double esf_half_range(const esf_column_statistics *column) {
    return column->low < column->high ? column->high / 2 - column->low / 2 : 0;
}

/* The power of two that brings a positive `size` into [1, 2), as far as doubles reach; else 1. */
double esf_normalising_factor(double size);

/* Fills in low, high and missing for each column. */
esf_status esf_measure_extents(const esf_matrix *matrix, const esf_context *context,
                               esf_column_statistics *columns);

/* Fills in mean and deviation, given finite extents. Rows count by the matrix's weights. */
esf_status esf_measure_moments(const esf_matrix *matrix, const esf_context *context,
                               esf_column_statistics *columns);

/* The first row whose cell in this column meets the test. There must be one. */
typedef bool esf_cell_test(const void *subject, size_t column, double cell);
esf_status esf_find_cell(const esf_matrix *matrix, size_t column, esf_cell_test *test,
                         const void *subject, const esf_context *context, size_t *row);

#endif
