/* Mini-batch k-means (Sculley, 2010) on a layer that grows by splitting the units with the largest
 * error (Linde, Buzo and Gray, 1980). A row is searched before it moves a code, so it does not hold
 * its winner in place, and one pass does the work of many of Lloyd's. A code is the mean of its
 * rows, of which it forgets a share at each batch. */
#ifndef ESF_COMPETE_GROWTH_H
#define ESF_COMPETE_GROWTH_H

#include "core/networks/compete/join.h"
#include "core/prototype/tally.h"

typedef struct esf_growth {
    esf_tally *tally;
    esf_row_order order;
    esf_clusters layer; /* if empty, it begins with one unit */
    double rows_a_unit; /* in a batch */
    size_t fewest_rows;
    double split_share; /* of the units, after each batch */
} esf_growth;

/* Splits units until there are so many, or the rows allow no more. `steps` batches follow. */
esf_status esf_grow(esf_growth *growth, size_t units, size_t steps);

/* Learns so many more rows, in batches that grow. */
esf_status esf_settle(esf_growth *growth, double rows);

#endif
