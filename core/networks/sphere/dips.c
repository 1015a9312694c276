#include "core/networks/sphere/dips.h"

#include "core/base/error.h"
#include "core/base/forest.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/networks/sphere/constants.h"
#include "core/networks/sphere/contact.h"

#include <math.h>
#include <string.h>

enum {
    MOST_PLACES = 24, /* examined on one border */
    FEWEST_ROWS = 10, /* in a piece whose profile is trusted */
    MOST_ROWS_TO_BISECT = 2048,
    UNTESTED_ONE_IN = 250, /* of the sample: smaller pairs merge untested at first, to save time */
    BISECTIONS = 2,
    BISECT_ROUNDS = 4,
    COLUMNS_CHARGED = 8
};

typedef struct {
    uint32_t a, b; /* a is the lower */
    bool settled;  /* found apart since either last grew */
} border;

typedef struct {
    const esf_graph *graph;
    const uint32_t *group;
    esf_pieces pieces;
    uint32_t *labels;
    border *borders, *sorted;
    size_t border_count;
    float *keys;
    uint32_t *order;
    uint32_t *merged_into, *cheapest; /* for each piece */
    float *least_cost;
    bool *grew;
} parting;

static double column_charge(const parting *p) {
    return (double)esf_min(p->graph->points.d, COLUMNS_CHARGED);
}

static bool has_two_humps(const parting *p, const esf_profile *profile) {
    return profile->over_gaussian > TWO_HUMP_GAIN + column_charge(p) && profile->over_plateau > 0 &&
           profile->depth > LEAST_DIP;
}

static border border_between(uint32_t a, uint32_t b, bool settled) {
    return a < b ? (border){a, b, settled} : (border){b, a, settled};
}

/* A sphere counts as part of the piece that has its first row. */
static border border_of_link(const parting *p, const esf_link *link) {
    const uint32_t *first = p->graph->buckets.first;
    if (p->group[link->from] != p->group[link->to])
        return (border){0};
    return border_between(p->labels[first[link->from]], p->labels[first[link->to]], false);
}

/* Leaves one border for each two pieces that have any. */
static esf_status tidy_borders(parting *p) {
    size_t count = 0;
    for (const border *b = p->borders; b < p->borders + p->border_count; b++) {
        p->sorted[count] = *b;
        p->keys[count] = (float)(b->a * p->pieces.count + b->b);
        count += b->a != b->b;
    }
    ESF_TRY(esf_sort_order(p->keys, count, p->order));
    p->border_count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || p->keys[p->order[i]] != p->keys[p->order[i - 1]])
            p->borders[p->border_count++] = p->sorted[p->order[i]];
    return ESF_OK;
}

/* A piece that has no sphere's first row would have no border, and so could never merge. It goes to
 * the piece of a sphere that it lies in. */
static void adopt_orphans(parting *p) {
    const uint32_t *first = p->graph->buckets.first;
    bool *has_sphere = memset(p->grew, 0, p->pieces.count * sizeof *p->grew);
    for (size_t sphere = 0; sphere < p->graph->centres.n; sphere++)
        has_sphere[p->labels[first[sphere]]] = true;
    for (size_t sphere = 0; sphere < p->graph->centres.n; sphere++)
        for (size_t row = first[sphere]; row < first[sphere + 1]; row++)
            if (!has_sphere[p->labels[row]] && p->pieces.piece[p->labels[row]].rows > 0)
                esf_pieces_merge(&p->pieces, p->labels[first[sphere]], p->labels[row]);
}

static esf_status find_borders(parting *p) {
    esf_pieces_label(&p->pieces, p->labels);
    adopt_orphans(p);
    esf_pieces_label(&p->pieces, p->labels);
    p->border_count = p->graph->link_count;
    for (size_t link = 0; link < p->border_count; link++)
        p->borders[link] = border_of_link(p, &p->graph->links[link]);
    return tidy_borders(p);
}

/* Finds each piece's cheapest border among the unsettled, and says whether there was any. */
static bool choose_partners(const parting *p) {
    for (size_t i = 0; i < p->border_count; i++)
        p->cheapest[p->borders[i].a] = p->cheapest[p->borders[i].b] = ESF_NONE;
    bool any = false;
    for (uint32_t i = 0; i < p->border_count; i++) {
        const uint32_t ends[2] = {p->borders[i].a, p->borders[i].b};
        if (p->borders[i].settled)
            continue;
        any = true;
        const float cost = esf_pieces_merge_cost(&p->pieces, ends[0], ends[1]);
        for (size_t end = 0; end < 2; end++) {
            if (p->cheapest[ends[end]] == ESF_NONE || cost < p->least_cost[ends[end]]) {
                p->cheapest[ends[end]] = i;
                p->least_cost[ends[end]] = cost;
            }
        }
    }
    return any;
}

/* Moves the border to its best place if the two pieces are to stay apart. */
static bool settle(parting *p, const border *b, bool strict) {
    const size_t rows[2] = {p->pieces.piece[b->a].rows, p->pieces.piece[b->b].rows};
    if (rows[0] + rows[1] < 2 * (size_t)FEWEST_ROWS ||
        (!strict && (esf_min(rows[0], rows[1]) < FEWEST_ROWS ||
                     (rows[0] + rows[1]) * UNTESTED_ONE_IN < p->graph->points.n)))
        return false;
    const esf_profile profile = esf_pieces_compare(&p->pieces, b->a, b->b);
    if (!has_two_humps(p, &profile) &&
        (strict || profile.over_gaussian < LUMPY_GAIN + column_charge(p)))
        return false;
    esf_pieces_divide(&p->pieces, (float)profile.boundary);
    return true;
}

/* In rounds, two pieces that are each other's cheapest partner merge or settle. Unless `strict`,
 * any sign that they are not one Gaussian keeps them apart: a class should be whole before it is
 * weighed against its neighbour. */
static esf_status merge_pieces(parting *p, bool strict) {
    while (choose_partners(p)) {
        for (uint32_t piece = 0; piece < p->pieces.count; piece++) {
            p->merged_into[piece] = piece;
            p->grew[piece] = false;
        }
        for (uint32_t i = 0; i < p->border_count; i++) {
            border *b = &p->borders[i];
            if (p->cheapest[b->a] != i || p->cheapest[b->b] != i)
                continue;
            b->settled = settle(p, b, strict);
            if (!b->settled) {
                esf_pieces_merge(&p->pieces, b->a, b->b);
                p->merged_into[b->b] = b->a;
                p->grew[b->a] = p->grew[b->b] = true;
            }
        }
        for (border *b = p->borders; b < p->borders + p->border_count; b++)
            *b = border_between(p->merged_into[b->a], p->merged_into[b->b],
                                b->settled && !p->grew[b->a] && !p->grew[b->b]);
        ESF_TRY(tidy_borders(p));
    }
    return ESF_OK;
}

static bool try_bisecting(parting *p, uint32_t whole, uint32_t spare, esf_random *random) {
    for (size_t attempt = 0; attempt < BISECTIONS; attempt++) {
        if (!esf_pieces_bisect(&p->pieces, whole, spare, attempt % 2 * 2, random))
            return false;
        bool apart = false;
        for (size_t round = 0; round < BISECT_ROUNDS; round++) {
            const esf_profile profile = esf_pieces_compare(&p->pieces, whole, spare);
            apart = esf_pieces_divide(&p->pieces, (float)profile.boundary) &&
                    has_two_humps(p, &profile);
        }
        if (apart)
            return true;
        esf_pieces_merge(&p->pieces, whole, spare);
    }
    return false;
}

/* Small classes may have been mixed while their pieces were too small to show a dip. */
static void bisect_pieces(parting *p, esf_random *random) {
    const esf_piece *pieces = p->pieces.piece;
    for (uint32_t piece = 0; piece < p->pieces.count; piece++)
        p->grew[piece] = false;
    uint32_t spare = 0;
    for (uint32_t whole = 0; whole < p->pieces.count; whole++) {
        while (spare < p->pieces.count && pieces[spare].rows > 0)
            spare++;
        if (spare < p->pieces.count && !p->grew[whole] && pieces[whole].rows >= 4 * FEWEST_ROWS &&
            pieces[whole].rows <= MOST_ROWS_TO_BISECT && try_bisecting(p, whole, spare, random))
            p->grew[whole] = p->grew[spare] = true;
    }
}

/* The midpoints of the links that cross a border. */
static size_t list_places(const parting *p, const border *b, float *places) {
    const esf_points *centres = &p->graph->centres;
    size_t count = 0;
    for (size_t i = 0; i < p->graph->link_count && count < MOST_PLACES; i++) {
        if (p->sorted[i].a != b->a || p->sorted[i].b != b->b)
            continue;
        const esf_link *link = &p->graph->links[i];
        for (size_t j = 0; j < centres->d; j++)
            places[count * centres->d + j] =
                0.5F * (esf_point(centres, link->from)[j] + esf_point(centres, link->to)[j]);
        count++;
    }
    return count;
}

/* Two blobs, with tails and face to face, need little more than their two humps. Any other pair may
 * be parts of one bent shape, and must be plainly thin where they meet. */
static bool is_parted(const parting *p, const esf_profile *profile, const esf_contact *contact) {
    const bool blobs = has_two_humps(p, profile) && contact->straightness > STRAIGHT &&
                       profile->over_plateau > 1 + TAIL_SHARE * profile->over_gaussian;
    return contact->thinness >= (blobs ? THIN_BLOBS : THIN_CONTACT);
}

static esf_status join_touching(parting *p, esf_arena *arena) {
    uint32_t *parent = esf_forest_create(p->pieces.count, arena);
    uint32_t *scratch = ESF_NEW(arena, uint32_t, p->graph->points.n + 1, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t link = 0; link < p->graph->link_count; link++)
        p->sorted[link] = border_of_link(p, &p->graph->links[link]);
    for (const border *b = p->borders; b < p->borders + p->border_count; b++) {
        const esf_profile profile = esf_pieces_compare(&p->pieces, b->a, b->b);
        float places[(MOST_PLACES + 1) * MOST_COLUMNS];
        esf_contact contact = {0};
        if (profile.narrower_spread > 0)
            ESF_TRY(esf_contact_examine(&p->pieces, &profile, places, list_places(p, b, places),
                                        scratch, &contact));
        if (!is_parted(p, &profile, &contact))
            parent[esf_forest_root(parent, b->a)] = esf_forest_root(parent, b->b);
    }
    for (size_t row = 0; row < p->graph->points.n; row++)
        p->labels[row] = esf_forest_root(parent, p->labels[row]);
    return ESF_OK;
}

esf_status esf_part_at_dips(const esf_graph *graph, const uint32_t *group, esf_random *random,
                            esf_arena *arena, uint32_t *labels) {
    const size_t spheres = graph->centres.n;
    parting p = {.graph = graph, .group = group, .labels = labels};
    p.borders = ESF_NEW(arena, border, graph->link_count, 1);
    p.sorted = ESF_NEW(arena, border, graph->link_count, 1);
    p.keys = ESF_NEW(arena, float, graph->link_count, 1);
    p.order = ESF_NEW(arena, uint32_t, graph->link_count, 1);
    p.merged_into = ESF_NEW(arena, uint32_t, spheres, 1);
    p.cheapest = ESF_NEW(arena, uint32_t, spheres, 1);
    p.least_cost = ESF_NEW(arena, float, spheres, 1);
    p.grew = ESF_NEW(arena, bool, spheres, 1);
    for (uint32_t sphere = 0; sphere < spheres; sphere++)
        for (size_t row = graph->buckets.first[sphere]; row < graph->buckets.first[sphere + 1];
             row++)
            labels[row] = sphere;
    ESF_TRY(esf_pieces_create(&graph->points, labels, spheres, arena, &p.pieces));
    ESF_TRY(find_borders(&p));
    ESF_TRY(merge_pieces(&p, false));
    ESF_TRY(find_borders(&p));
    ESF_TRY(merge_pieces(&p, true));
    bisect_pieces(&p, random);
    ESF_TRY(find_borders(&p));
    ESF_TRY(merge_pieces(&p, true));
    ESF_TRY(find_borders(&p));
    return join_touching(&p, arena);
}
