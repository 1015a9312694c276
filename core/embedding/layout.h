/* A force-directed layout with the heavy-tailed kernel of t-SNE, 1 / (1 + distance^2). Edges pull
 * their rows together, and a few rows drawn afresh each epoch stand for all the others in pushing a
 * row away (negative sampling). All rows move at once, by Adam, so threads can share an epoch. */
#ifndef ESF_EMBEDDING_LAYOUT_H
#define ESF_EMBEDDING_LAYOUT_H

#include "core/base/random.h"
#include "core/embedding/affinities.h"

/* `plane` holds x and y for each row: the start, at a spread near 1, and then the result. The rows
 * must be in random order. */
esf_status esf_lay_out(const esf_affinities *graph, esf_random *random, const esf_context *context,
                       esf_arena *arena, float *plane);

#endif
