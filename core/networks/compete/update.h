/* The update step of Lloyd's k-means: each code moves to the mean of the rows that it won, and a
 * unit that won none is put on a far row. */
#ifndef ESF_COMPETE_UPDATE_H
#define ESF_COMPETE_UPDATE_H

#include "core/prototype/tally.h"

/* Under ESF_METRIC_DOT, brings a code to length 1. False if it is 0, which it stays. */
bool esf_fit_code_to_metric(float *code, size_t d, esf_metric metric);

/* Moves a unit's code to the mean of its rows, and of `held` earlier ones that it stands for.
 * Returns the square of the move. */
float esf_move_to_mean(const esf_tally *tally, size_t unit, double held, float *code);

/* The row that a far key names, as a code. A missing cell is taken from `otherwise`. */
void esf_far_code(const esf_tally *tally, int64_t key, const float *otherwise, float *code);

/* Makes codes of up to `wanted` rows: the farthest row of each of the units whose farthest row is
 * farthest. Rows that lie on their unit are no use. */
esf_status esf_far_codes(const esf_tally *tally, const int64_t *farthest, const float *codes,
                         size_t units, size_t wanted, float *far_codes, size_t *made);

/* Puts the units whose `wins`, `stride` apart, are 0 on far rows, and says how many moved. */
esf_status esf_reseed(const esf_tally *tally, const int64_t *farthest, const int64_t *wins,
                      size_t stride, float *codes, size_t units, size_t *moved);

/* Both steps. `gain` is the share of the squared error removed, or 1 if a unit was reseeded. */
esf_status esf_lloyd_update(const esf_tally *tally, float *codes, double *gain);

#endif
