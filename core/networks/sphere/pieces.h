/* Pieces: sets of rows that know their mean and scatter, and the best axis between two of them. */
#ifndef ESF_SPHERE_PIECES_H
#define ESF_SPHERE_PIECES_H

#include "core/base/arena.h"
#include "core/base/random.h"
#include "core/networks/sphere/constants.h"
#include "core/networks/sphere/points.h"
#include "core/networks/sphere/profile.h"

typedef struct esf_piece {
    uint32_t rows, head, tail;
    double *sums;     /* of each column */
    double *products; /* of each two columns: a lower triangle, row by row */
    float *mean;
} esf_piece;

/* Two pieces seen along an axis, on which the first one's mean is 0 and the second one's 1. */
typedef struct esf_piece_pair {
    uint32_t piece[2];
    size_t count, in_first;
    uint32_t *rows; /* the first piece's, then the second's */
    float *along;
    float axis[MOST_COLUMNS];
} esf_piece_pair;

typedef struct esf_pieces {
    esf_points points;
    size_t count; /* some may be empty */
    esf_piece *piece;
    uint32_t *next;      /* the row after each, within its piece */
    esf_piece_pair pair; /* the one in hand */
} esf_pieces;

/* Rows start in the piece that their label names, which is below `count`. */
esf_status esf_pieces_create(const esf_points *points, const uint32_t *labels, size_t count,
                             esf_arena *arena, esf_pieces *pieces);
void esf_pieces_label(const esf_pieces *pieces, uint32_t *labels);
void esf_pieces_merge(const esf_pieces *pieces, uint32_t kept, uint32_t gone);

/* What merging two pieces would add to their squared distances from the mean (Ward's cost). */
float esf_pieces_merge_cost(const esf_pieces *pieces, uint32_t a, uint32_t b);

/* The sum of the piece's squared distances from its mean. */
double esf_piece_scatter(const esf_pieces *pieces, uint32_t piece);

/* Lists the two pieces' rows in `pair`. */
void esf_pieces_take_in_hand(esf_pieces *pieces, uint32_t a, uint32_t b);

/* Takes two pieces in hand, along the axis that parts them best (Fisher's), and profiles them. */
esf_profile esf_pieces_compare(esf_pieces *pieces, uint32_t a, uint32_t b);

/* Deals the pair's rows out afresh, those below `cut` to the first. Refuses to empty a piece. */
bool esf_pieces_divide(esf_pieces *pieces, float cut);

/* Moves a part of piece `whole` to the empty piece `spare`: the cut between two random rows,
 * after so many rounds of 2-means. Returns false, with nothing moved, if it finds none. */
bool esf_pieces_bisect(esf_pieces *pieces, uint32_t whole, uint32_t spare, size_t plain_rounds,
                       esf_random *random);

#endif
