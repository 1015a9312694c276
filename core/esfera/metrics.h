/* Measures of a clustering's quality. Each gives the same bits on any CPU and thread count. */
#ifndef ESFERA_METRICS_H
#define ESFERA_METRICS_H

#include "model.h"

/* Agreement of two labellings: 1 if they are the same partition, about 0 by chance. Rows with a
 * negative label in either are left out. */
ESF_API esf_status esf_adjusted_rand_index(const int32_t *first, const int32_t *second, size_t n,
                                           double *index);

/* Both figures are 1 for the same partition, even one of a single class or of no rows. */
typedef struct esf_agreement {
    double adjusted_rand_index;
    double normalised_mutual_information; /* over the mean of the two entropies; from 0 to 1 */
    uint64_t rows;                        /* that have both labels */
    size_t first_classes, second_classes; /* among those rows */
} esf_agreement;

ESF_API esf_status esf_compare_labels(const int32_t *first, const int32_t *second, size_t n,
                                      esf_agreement *agreement);

/* esf_compare_labels for labels that arrive in blocks, whose sizes and order do not matter. Memory
 * grows only with the distinct pairs of labels. A table belongs to one thread at a time. */
typedef struct esf_contingency esf_contingency;

ESF_API esf_status esf_contingency_create(esf_contingency **table);
ESF_API esf_status esf_contingency_add(esf_contingency *table, const int32_t *first,
                                       const int32_t *second, size_t n);
ESF_API esf_status esf_contingency_agreement(const esf_contingency *table,
                                             esf_agreement *agreement);
/* The rows of each pair, at counts[second * firsts + first]. Larger labels are left out. */
ESF_API esf_status esf_contingency_counts(const esf_contingency *table, size_t firsts,
                                          size_t seconds, uint64_t *counts);
ESF_API void esf_contingency_free(esf_contingency *table);

/* The mean distance from a row to its winning prototype, as esf_predict gives it. Rows with no
 * cells are left out, and it is NaN if that leaves none. */
ESF_API esf_status esf_quantisation_error(const esf_model *model, const esf_dataset *dataset,
                                          const esf_context *context, double *error);

/* The mean silhouette, from -1 to 1, within a sample of `sample_rows` rows (0: 2,000); the time
 * grows with the square of that. There is a label for each row of the dataset. Rows with a negative
 * label or a missing cell are left out, and a row alone in its class scores 0. It is NaN if the
 * sample has fewer than two classes. */
ESF_API esf_status esf_silhouette(const esf_dataset *dataset, const int32_t *class_of_row,
                                  size_t sample_rows, uint64_t seed, const esf_context *context,
                                  double *silhouette);

#endif
