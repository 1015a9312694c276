/* Links between neighbouring spheres, and how crowded it is at each sphere and link. */
#ifndef ESF_SPHERE_GRAPH_H
#define ESF_SPHERE_GRAPH_H

#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/cover.h"

enum {
    ESF_RUNGS = 14
};

/* The rows that a test sphere holds at each rung. */
extern const float esf_rung_rows[ESF_RUNGS];

/* How far a sphere at one place must grow to reach each rung. A level is close to log2 of the
 * squared radius. */
typedef struct esf_ladder {
    float level[ESF_RUNGS];
} esf_ladder;

typedef struct esf_link {
    uint32_t from, to;
    esf_ladder midpoint;
} esf_link;

typedef struct esf_graph {
    esf_points points; /* the rows again, sphere by sphere, in the order of buckets.members */
    esf_buckets buckets;
    esf_points centres;
    esf_ladder *ladders; /* at one row of each sphere, not counting that row */
    size_t link_count;
    esf_link *links;
} esf_graph;

esf_status esf_graph_build(const esf_points *points, const esf_cover *cover, esf_random *random,
                           const esf_context *context, esf_arena *arena, esf_graph *graph);

#endif
