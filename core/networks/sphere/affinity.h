/* The neighbour graph: how strongly each row is tied to the rows near it. */
#ifndef ESF_SPHERE_AFFINITY_H
#define ESF_SPHERE_AFFINITY_H

#include "core/base/arena.h"
#include "core/networks/sphere/points.h"

/* Node i has the edges from first[i] up to first[i + 1]. Each is listed at both its ends. */
typedef struct esf_affinity {
    size_t nodes;
    uint32_t *first, *to;
    float *weight;
    double *volume; /* each node's weight, edges within it included; they add up to 1 */
} esf_affinity;

/* How the rows look close up. */
typedef struct esf_texture {
    double dimension;   /* how many directions they spread in */
    bool small_classes; /* whether most lie in groups that are smaller than a list of neighbours */
} esf_texture;

/* It takes two rows or more. */
esf_status esf_affinity_of_rows(const esf_points *points, const esf_context *context,
                                esf_arena *arena, esf_affinity *graph, esf_texture *texture);

/* A graph with one node for each label below `count`. */
esf_status esf_affinity_condense(const esf_affinity *graph, const uint32_t *labels, size_t count,
                                 esf_arena *arena, esf_affinity *condensed);

#endif
