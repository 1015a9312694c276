/* Kohonen's batch map, in the half of an epoch that reads no data: each code becomes the mean of
 * all rows, weighted by how near their winners lie to it on the grid. The units' sums are smoothed
 * instead of the rows. Nothing is kept from one epoch to the next. */
#ifndef ESF_SOM_BATCH_H
#define ESF_SOM_BATCH_H

#include "core/networks/som/stencil.h"
#include "core/prototype/tally.h"

typedef struct esf_smoother {
    const esf_tally *tally;
    esf_stencil stencil;
    double *totals;   /* Gaussian: the tally's, converted */
    int64_t *running; /* bubble: the totals of all earlier units */
    /* For each worker. */
    double *lines;
    int64_t *entries;
    esf_span *spans;
} esf_smoother;

/* Takes room from the arena, which the caller checks. */
esf_smoother esf_smoother_create(const esf_tally *tally, const esf_grid *grid,
                                 esf_neighbourhood neighbourhood, esf_arena *arena);

/* From the tally's latest pass. A cell with no rows in reach stays as it is. */
esf_status esf_smoother_update(esf_smoother *smoother, double radius, float *codes);

#endif
