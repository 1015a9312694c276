/* Where most of a column lies, judged on a sample, so that a few far cells do not move it. */
#ifndef ESF_DATA_BULK_H
#define ESF_DATA_BULK_H

#include "core/data/weights.h"

typedef struct esf_sorted_cells {
    size_t count;
    double values[ESF_MOST_SAMPLED_ROWS];
} esf_sorted_cells;

/* The column's cells in the sampled rows, but for missing ones, smallest first. */
void esf_sort_sampled_cells(const esf_matrix *matrix, size_t column, const esf_row_sample *sample,
                            esf_sorted_cells *sorted);

/* The bulk is all but a twentieth at each end. Its range is 0 if the column is nearly constant. */
typedef struct esf_bulk {
    double median, half_range;
    bool has_fractions; /* in any sampled cell */
} esf_bulk;

esf_bulk esf_measure_bulk(const esf_matrix *matrix, size_t column, const esf_row_sample *sample);

/* Whether the bulk reaches to both sides of a value. This takes a few cells, and no sorting. */
bool esf_bulk_surrounds(const esf_matrix *matrix, size_t column, const esf_row_sample *sample,
                        double value);

#endif
