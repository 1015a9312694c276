/* Fewer codes by Ward's rule: join the two whose union adds least to the squared error, and repeat
 * (Equitz's pairwise nearest neighbour method, 1989). Only pairs of near neighbours are weighed,
 * as in Fränti, Virmajoki and Hautamäki (2006), so the time is that of searching the codes once. */
#ifndef ESF_COMPETE_JOIN_H
#define ESF_COMPETE_JOIN_H

#include "core/prototype/tally.h"

typedef struct esf_clusters {
    size_t count, d;
    float *codes;
    double *rows;  /* that each code is the mean of */
    double *error; /* the sum of their squared distances from it */
} esf_clusters;

/* None yet, with room for `most` in `codes`. The caller checks the arena. */
esf_clusters esf_clusters_create(float *codes, size_t most, size_t d, esf_arena *arena);

/* Leaves at most `wanted` clusters, at the front of the arrays. The tally gives the metric and the
 * context. */
esf_status esf_join_clusters(esf_clusters *clusters, size_t wanted, const esf_tally *tally);

#endif
