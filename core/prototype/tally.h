/* What one pass over the rows tells of a set of codes: each unit's rows, summed. This is the half
 * of a batch epoch that reads data; the other half turns a tally into new codes.
 *
 * Every total is an integer, and two tallies combine by adding `totals` and taking the larger of
 * each `farthest`. So no split of the rows can change a bit. */
#ifndef ESF_PROTOTYPE_TALLY_H
#define ESF_PROTOTYPE_TALLY_H

#include "core/base/arena.h"
#include "core/prototype/scan.h"

/* Whether a row's winner and runner-up count as neighbours. */
typedef struct esf_adjacency {
    bool (*holds)(const void *grid, uint32_t unit, uint32_t other);
    const void *grid;
} esf_adjacency;

/* A unit's entries are its d sums, then these. */
enum {
    ESF_TALLY_ROWS,
    ESF_TALLY_DISTANCE,
    ESF_TALLY_PRESENT /* d counts of the cells summed; only if the data has gaps */
};

typedef struct esf_tally {
    esf_arena arena;
    const esf_dataset *dataset;
    const esf_context *context;
    esf_metric metric;
    size_t d, stride; /* the entries of a unit */
    bool gaps;
    float *low, *high; /* the range of each column of the data */
    double *quantum;   /* what 1 stands for in each column's sums */
    double *pivots;

    /* Of the latest pass. */
    size_t units;
    double distance_quantum;
    size_t total_count;
    int64_t *totals;   /* the units' entries, then those of the whole pass */
    int64_t *farthest; /* for each unit: see esf_far_key */

    /* Both arrays go on with a copy for each further worker, this far apart. */
    size_t workers, worker_totals, worker_farthest;
} esf_tally;

/* Makes room for `most_units`. The dataset and the resolved context must outlive the tally, which
 * is to be freed even after a failure. */
esf_status esf_tally_create(const esf_dataset *dataset, size_t most_units, esf_metric metric,
                            const esf_context *context, esf_tally *tally);
void esf_tally_free(esf_tally *tally);

/* Replaces the totals with those of all rows against these codes. `adjacency` may be NULL. Each
 * rank of a team reads its own rows, and all get the same totals. */
esf_status esf_tally_rows(esf_tally *tally, const float *codes, size_t units,
                          const esf_adjacency *adjacency);

/* Fails if a code lies so far out that a distance could overflow. */
esf_status esf_check_code_range(const float *codes, size_t cells);

static inline int64_t *esf_tally_entries(const esf_tally *tally, size_t unit) {
    return tally->totals + unit * tally->stride;
}

static inline int64_t esf_tally_unit_rows(const esf_tally *tally, size_t unit) {
    return esf_tally_entries(tally, unit)[tally->d + ESF_TALLY_ROWS];
}

/* Which of a unit's entries counts the cells in this column's sum. */
static inline size_t esf_tally_weight_entry(const esf_tally *tally, size_t column) {
    return tally->d + (tally->gaps ? ESF_TALLY_PRESENT + column : ESF_TALLY_ROWS);
}

/* In scaled units. */
double esf_tally_unit_distance(const esf_tally *tally, size_t unit);

/* Means over the rows that have a cell, in scaled units. */
typedef struct esf_pass_errors {
    double rows;
    double distance, squared_distance;
    double not_adjacent; /* the share of rows whose two best units are not neighbours */
} esf_pass_errors;

esf_pass_errors esf_tally_errors(const esf_tally *tally);

/* Ward's groups of the latest pass's codes, weighted by their rows: see esf_ward_groups. */
esf_status esf_group_units(const esf_tally *tally, const float *codes, size_t wanted,
                           int32_t *group_of_unit, size_t *groups);

/* The squared Euclidean distance that a score stands for; under ESF_METRIC_DOT, between vectors of
 * unit length. */
static inline float esf_squared_gap(float score, esf_metric metric) {
    return metric != ESF_METRIC_DOT ? score : score > 1 ? 0 : score < -1 ? 4 : 2 - 2 * score;
}

/* The distance that users see: Euclidean, or one minus the cosine. */
static inline float esf_shown_gap(float squared_gap, esf_metric metric) {
    return metric == ESF_METRIC_DOT ? squared_gap / 2 : __builtin_sqrtf(squared_gap);
}

enum {
    ESF_ROW_BITS = 39 /* no dataset may have 2^39 rows */
};

/* A row's number under the leading 24 bits of its squared gap, so that the largest key names one of
 * the farthest rows. */
static inline int64_t esf_far_key(float squared_gap, size_t row) {
    const union {
        float number;
        uint32_t bits;
    } gap = {squared_gap};
    return (int64_t)((uint64_t)(gap.bits >> 7) << ESF_ROW_BITS | row);
}

#endif
