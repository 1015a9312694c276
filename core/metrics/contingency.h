/* The sparse contingency table: a hash table from a pair of labels to its count of rows. */
#ifndef ESF_METRICS_CONTINGENCY_H
#define ESF_METRICS_CONTINGENCY_H

#include "core/base/arena.h"
#include "core/esfera/metrics.h"

typedef struct esf_contingency_cell {
    int32_t first, second;
    uint64_t rows; /* 0 in a free slot */
} esf_contingency_cell;

struct esf_contingency {
    esf_arena arena; /* holds the slots */
    esf_contingency_cell *slots;
    size_t slot_count; /* a power of two */
    size_t cells;
};

#endif
