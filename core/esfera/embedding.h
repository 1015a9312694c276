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

#define ESF_MAX_TREE_ROWS 2000

/* The minimum spanning tree of n rows of d cells, such as a map's codes, laid out in a plane. Row i
 * hangs from parent[i], and row 0 from itself. Joined rows lie about 1 to 2.5 apart. */
ESF_API esf_status esf_embed_tree(const float *rows, size_t n, size_t d, const esf_context *context,
                                  uint32_t *parent, float *plane);

#endif
