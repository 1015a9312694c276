/* A minimum spanning tree, laid out by stress majorisation (Gansner, Koren and North, 2004): each
 * node moves in turn to where the others would have it, if it lay as far from each as the tree's
 * path between them is long. It starts with each subtree in a sector of its own, so that branches
 * do not cross. */
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/esfera/embedding.h"
#include "core/numeric/spanning_tree.h"

#include <math.h>
#include <string.h>

enum {
    SWEEPS = 80
};

/* The longest edge is drawn so much longer than one of length 0, which is drawn 1 long. */
static const double EDGE_STRETCH = 1.5;

typedef struct {
    const float *rows;
    size_t n, d;
    esf_spanning_tree tree;
    uint32_t *order; /* parents before their children */
    double *paths;   /* n by n */
    double (*places)[2];
} layout;

static void weigh(const void *graph, size_t from, const uint32_t *others, size_t count,
                  double *weights) {
    const layout *job = graph;
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t j = 0; j < job->d; j++) {
            const double gap =
                (double)job->rows[from * job->d + j] - job->rows[others[i] * job->d + j];
            sum += isfinite(gap) ? gap * gap : 0;
        }
        weights[i] = sqrt(sum);
    }
}

static void measure_paths(const layout *job) {
    const size_t n = job->n;
    double longest = 0;
    for (size_t node = 0; node < n; node++)
        longest = fmax(longest, job->tree.weight[node]);
    for (size_t next = 0, listed = 1; next < listed; next++)
        for (uint32_t node = 1; node < n; node++) {
            if (job->tree.parent[node] != job->order[next])
                continue;
            const double edge =
                1 + (longest > 0 ? EDGE_STRETCH * job->tree.weight[node] / longest : 0);
            for (const uint32_t *other = job->order; other < job->order + listed; other++)
                job->paths[node * n + *other] = job->paths[*other * n + node] =
                    edge + job->paths[job->order[next] * n + *other];
            job->order[listed++] = node;
        }
}

/* `size` and `next_angle` are scratch. A subtree's sector is as wide as its share of the nodes. */
static void start_in_sectors(const layout *job, double *size, double *next_angle) {
    for (size_t rank = job->n; rank-- > 1;) {
        const uint32_t node = job->order[rank];
        size[node] += 1;
        size[job->tree.parent[node]] += size[node];
    }
    for (size_t rank = 1; rank < job->n; rank++) {
        const uint32_t node = job->order[rank], parent = job->tree.parent[node];
        const double sector = 2 * M_PI * size[node] / (double)job->n;
        const double angle = next_angle[parent] + sector / 2,
                     edge = job->paths[node * job->n + parent];
        next_angle[node] = next_angle[parent];
        next_angle[parent] += sector;
        job->places[node][0] = job->places[parent][0] + edge * esf_cos(angle);
        job->places[node][1] = job->places[parent][1] + edge * esf_sin(angle);
    }
}

static void move_node(const layout *job, size_t node) {
    double *place = job->places[node], sum[2] = {0}, total = 0;
    for (size_t other = 0; other < job->n; other++) {
        if (other == node)
            continue;
        const double *there = job->places[other], path = job->paths[node * job->n + other];
        const double dx = place[0] - there[0], dy = place[1] - there[1],
                     gap = sqrt(dx * dx + dy * dy);
        const double weight = 1 / (path * path), stretch = gap > 0 ? path / gap : 0;
        sum[0] += weight * (there[0] + stretch * dx);
        sum[1] += weight * (there[1] + stretch * dy);
        total += weight;
    }
    place[0] = sum[0] / total;
    place[1] = sum[1] / total;
}

/* Turned so that the two nodes that lie farthest apart are level. */
static void write_places(const layout *job, float *plane) {
    double across[2] = {1, 0}, widest = 0;
    for (size_t a = 0; a < job->n; a++)
        for (size_t b = 0; b < a; b++) {
            const double dx = job->places[a][0] - job->places[b][0],
                         dy = job->places[a][1] - job->places[b][1];
            const double gap = sqrt(dx * dx + dy * dy);
            if (gap > widest) {
                across[0] = dx / gap;
                across[1] = dy / gap;
                widest = gap;
            }
        }
    for (size_t node = 0; node < job->n; node++) {
        const double *place = job->places[node];
        plane[2 * node] = (float)(place[0] * across[0] + place[1] * across[1]);
        plane[2 * node + 1] = (float)(place[1] * across[0] - place[0] * across[1]);
    }
}

static esf_status lay_out(layout *job, const esf_context *context, esf_arena *arena) {
    const size_t n = job->n;
    job->tree = esf_spanning_tree_allocate(n, arena);
    job->order = ESF_NEW(arena, uint32_t, n, 1);
    job->paths = ESF_NEW(arena, double, n, n);
    job->places = esf_arena_allocate(arena, n, 2, sizeof(double));
    double *scratch = ESF_NEW(arena, double, n, 2);
    ESF_TRY(esf_arena_status(arena));
    esf_spanning_tree_build(&job->tree, n, weigh, job);
    measure_paths(job);
    start_in_sectors(job, scratch, scratch + n);
    for (size_t sweep = 0; n > 1 && sweep < SWEEPS; sweep++) {
        ESF_TRY(esf_progress(context, "laying out the tree", sweep, SWEEPS));
        for (size_t node = 0; node < n; node++)
            move_node(job, node);
    }
    return ESF_OK;
}

esf_status esf_embed_tree(const float *rows, size_t n, size_t d, const esf_context *context,
                          uint32_t *parent, float *plane) {
    ESF_REQUIRE(rows, parent, plane);
    if (n == 0 || n > ESF_MAX_TREE_ROWS)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "a tree is laid out for 1 to %d rows, not %zu",
                        ESF_MAX_TREE_ROWS, n);
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    layout job = {.rows = rows, .n = n, .d = d};
    const esf_status status = lay_out(&job, &call.context, &arena);
    if (status == ESF_OK) {
        memcpy(parent, job.tree.parent, n * sizeof *parent);
        write_places(&job, plane);
    }
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}
