/* Exact search for the nearest codes.
 *
 * The squared distance between two vectors is defined down to its rounding: in float32 and without
 * fused operations, term j = (x[j] - w[j])^2 is added to partial sum j % 16, and the sixteen sums
 * are folded by halves. A NaN cell of a row adds nothing. The lowest index wins a tie. Codes must
 * be finite. Every path returns exactly these bits. */
#ifndef ESFERA_SEARCH_H
#define ESFERA_SEARCH_H

#include "base.h"

#define ESF_MAX_CODES ((size_t)1 << 30)

/* Stands where there is no such unit, as for the runner-up in a codebook of one. */
#define ESF_NO_UNIT UINT32_MAX

/* Nearest of k codes for each of n rows, both row-major with d columns; dist2 may be NULL. */
ESF_API esf_status esf_nearest(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                               uint32_t *winner, float *dist2);

typedef enum esf_metric {
    ESF_METRIC_EUCLIDEAN = 0, /* the score is the squared distance, and the smallest wins */
    ESF_METRIC_DOT /* the dot product, from the same sixteen sums; the largest wins. One that
                      overflows to NaN counts as minus infinity. */
} esf_metric;

/* Where a search writes, one entry a row. All but `winner` may be NULL. */
typedef struct esf_matches {
    uint32_t *winner;
    float *score;
    uint32_t *runner_up;
    float *runner_up_score; /* the worst infinity where there is no runner-up */
} esf_matches;

/* esf_nearest with a choice of metric, the runner-up, and a context. */
ESF_API esf_status esf_search(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                              esf_metric metric, const esf_context *context,
                              const esf_matches *matches);

/* The `count` nearest of k codes for each of n rows, nearest first, the lower index first in a tie.
 * `index` and `dist2` are n by count; dist2 may be NULL. The count is from 1 to k. */
ESF_API esf_status esf_nearest_k(const float *rows, size_t n, const float *codes, size_t k,
                                 size_t d, size_t count, uint32_t *index, float *dist2);

/* Where a search for several codes writes: `count` entries a row, the best first. */
typedef struct esf_neighbours {
    size_t count;
    uint32_t *index;
    float *score; /* may be NULL */
} esf_neighbours;

/* esf_nearest_k with a choice of metric, and a context. */
ESF_API esf_status esf_search_k(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                                esf_metric metric, const esf_context *context,
                                const esf_neighbours *neighbours);

/* Each row's best other rows. The rows must be finite, and the count is from 1 to n - 1. */
ESF_API esf_status esf_neighbour_graph(const float *rows, size_t n, size_t d, esf_metric metric,
                                       const esf_context *context,
                                       const esf_neighbours *neighbours);

/* Codes prepared once for many searches, which may run on several threads at once. */
typedef struct esf_codebook esf_codebook;

/* Copies the codes. `expected_rows` is how many rows will be searched in all, or 0 for very many:
 * it limits the time spent on indexes, which the first search that needs one builds. The context
 * fixes the instruction set. */
ESF_API esf_status esf_codebook_prepare(const float *codes, size_t k, size_t d, esf_metric metric,
                                        size_t expected_rows, const esf_context *context,
                                        esf_codebook **codebook);
ESF_API esf_status esf_codebook_search(const esf_codebook *codebook, const float *rows, size_t n,
                                       const esf_context *context, const esf_matches *matches);
ESF_API esf_status esf_codebook_search_k(const esf_codebook *codebook, const float *rows, size_t n,
                                         const esf_context *context,
                                         const esf_neighbours *neighbours);
ESF_API void esf_codebook_free(esf_codebook *codebook);

/* The score of every row against every code, as n rows of k. */
ESF_API esf_status esf_scores(const float *rows, size_t n, const float *codes, size_t k, size_t d,
                              esf_metric metric, const esf_context *context, float *scores);

/* For each of k spheres, how many rows lie at a squared distance of at most its radius2. */
ESF_API esf_status esf_count_inside(const float *rows, size_t n, const float *centres,
                                    const float *radius2, size_t k, size_t d,
                                    const esf_context *context, uint64_t *counts);

#endif
