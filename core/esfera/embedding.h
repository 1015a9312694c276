/* A neighbour embedding, of the kind that UMAP and t-SNE make: a place in a plane for each row,
 * near the places of its nearest rows. Only nearness means anything there; the axes, and the sizes
 * of groups and of the gaps between them, do not. */
#ifndef ESFERA_EMBEDDING_H
#define ESFERA_EMBEDDING_H

#include "dataset.h"

/* Writes x and y for each row of the dataset, or NaN for one without cells. Up to 20,000 rows are
 * laid out and the others placed among them, so the time grows only linearly past that. */
ESF_API esf_status esf_embed(const esf_dataset *dataset, uint64_t seed, const esf_context *context,
                             float *plane);

#endif
