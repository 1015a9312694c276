/* The ball that holds a dataset's rows. Classic mode works in units in which it is the unit ball.
 */
#ifndef ESF_CLASSIC_BALL_H
#define ESF_CLASSIC_BALL_H

#include "core/base/arena.h"
#include "core/esfera/dataset.h"
#include "simd/search/exact.h"

/* The centre and radius are in the dataset's scaled units. */
typedef struct esf_ball {
    const esf_dataset *dataset;
    const esf_exact_kernels *kernels;
    size_t columns;
    float *centre;
    double radius;
} esf_ball;

/* Looks at a sample, so the time does not grow with the rows. The centre is allocated in `arena`.
 * The context must be resolved. */
esf_status esf_ball_fit(const esf_dataset *dataset, const esf_context *context, esf_arena *arena,
                        esf_ball *ball);

/* Copies rows in the ball's units. One that lies outside is drawn in to the surface. */
void esf_ball_gather(const esf_ball *ball, const size_t *indices, size_t count, float *rows);

/* From the ball's units back to the dataset's. */
void esf_ball_restore(const esf_ball *ball, const float *points, size_t count, float *restored);

#endif
