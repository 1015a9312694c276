/* Passes over the cells that lie far from their column's centre. Their results combine in any
 * order, so they are the same for any number of threads and ranks. */
#ifndef ESF_DATA_TAILS_H
#define ESF_DATA_TAILS_H

#include "core/data/matrix.h"

#include <math.h>

/* Half the difference, which cannot overflow. All distances within a column are of this kind. */
static inline double esf_half_distance(double a, double b) {
    return fabs(a / 2 - b / 2);
}

enum {
    ESF_TAIL_BINS = 256, /* eight to each doubling of the distance; the last takes all the rest */
    ESF_TAIL_SLOTS = 251 /* a prime, so that rows at even steps seldom share one */
};

/* The cells of a column that lie farther than `start` from its centre. */
typedef struct esf_tail {
    size_t column;
    double centre, start;
    /* A histogram of their distances. */
    size_t count[ESF_TAIL_BINS];
    double nearest[ESF_TAIL_BINS], farthest[ESF_TAIL_BINS];
    /* A sample of their rows, which is nearly all of them if they are few. */
    size_t sampled, rows[ESF_TAIL_SLOTS];
} esf_tail;

/* Fills in each tail from its column, centre and positive start. */
esf_status esf_measure_tails(const esf_matrix *matrix, const esf_context *context, esf_tail *tails,
                             size_t count);

#endif
