/* Rows sorted by label, and labels renumbered. */
#ifndef ESF_SPHERE_BUCKETS_H
#define ESF_SPHERE_BUCKETS_H

#include "core/base/arena.h"

/* A labelling whose classes are numbered from 0, each with a row. */
typedef struct esf_classes {
    uint32_t *of_row;
    size_t count;
} esf_classes;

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

#endif
