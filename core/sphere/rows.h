/* Small tools for rows and their labels, shared by the steps of automatic mode. */
#ifndef ESF_SPHERE_ROWS_H
#define ESF_SPHERE_ROWS_H

#include "core/base/arena.h"

#define ESF_NONE UINT32_MAX

typedef struct esf_points {
    const float *values; /* n by d, none missing */
    size_t n, d;
} esf_points;

static inline const float *esf_point(const esf_points *points, size_t row) {
    return points->values + row * points->d;
}

static inline float esf_squared_gap(const float *a, const float *b, size_t d) {
    float sum = 0;
    for (size_t j = 0; j < d; j++)
        sum += (a[j] - b[j]) * (a[j] - b[j]);
    return sum;
}

/* Label l has the rows members[first[l]] up to members[first[l + 1]], in rising order. */
typedef struct esf_buckets {
    uint32_t *first, *members;
} esf_buckets;

esf_status esf_bucket_rows(const uint32_t *labels, size_t n, size_t label_bound, esf_arena *arena,
                           esf_buckets *buckets);

static inline uint32_t esf_bucket_size(const esf_buckets *buckets, size_t label) {
    return buckets->first[label + 1] - buckets->first[label];
}

/* Renames the labels 0, 1, 2... in the order of their values, and counts them. */
esf_status esf_compact_labels(uint32_t *labels, size_t n, size_t label_bound, size_t *count);

/* Gives two rows one label only if they had one in both `labels` and `other`. */
esf_status esf_refine_labels(uint32_t *labels, size_t *count, const uint32_t *other,
                             size_t other_bound, size_t n);

/* A forest in which each of `count` items stands alone; NULL if the arena fails. */
uint32_t *esf_forest_create(size_t count, esf_arena *arena);

static inline uint32_t esf_forest_root(uint32_t *parent, uint32_t item) {
    while (parent[item] != item)
        item = parent[item] = parent[parent[item]];
    return item;
}

/* The evidence, as a log-likelihood ratio, that a place with `count` rows in `room` is sparser than
 * one with `reference` rows in `reference_room`. Each Poisson term is replaced by its rational
 * lower bound, which needs no logarithm. */
static inline double esf_sparseness(double count, double room, double reference,
                                    double reference_room) {
    const double expected = (count + reference) * room / (room + reference_room);
    const double lack = expected - count;
    if (lack <= 0)
        return 0;
    return 1.5 * lack * lack * (1 / (count + 2 * expected) + 1 / (3 * reference - 2 * lack));
}

#endif
