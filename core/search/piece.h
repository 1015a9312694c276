/* Answering the rows of one bucket, in balls that widen. */
#ifndef ESF_SEARCH_PIECE_H
#define ESF_SEARCH_PIECE_H

#include "core/search/centres.h"

enum {
    ESF_MOST_PIECE_ROWS = 4096
};

/* Some rows of one bucket, for one task. */
typedef struct {
    uint32_t centre, first, n;
    uint32_t unanswered; /* afterwards, at its front */
} esf_piece;

typedef struct {
    esf_searcher searcher;
    esf_survey survey;
    esf_code_ball ball;
    double met;                        /* pairs of row and code */
    float needed[ESF_MOST_PIECE_ROWS]; /* the radius for each pending row */
    char room[ESF_SEARCHER_ROOM];
} esf_bucket_worker;

typedef struct {
    esf_codebook *book;
    esf_buckets *buckets;
    const esf_query *query;
    float calls, whole_cost; /* like this one; of a row against the whole codebook */
    size_t first, piece_rows;
    uint32_t *home, *order, *ends;
    float *to_home, *sorted_to_home; /* by row, and beside `order` */
    esf_piece *pieces;
    esf_bucket_worker *workers;
} esf_bucket_job;

/* Shares the first so many pieces among threads. */
esf_status esf_answer_pieces(esf_bucket_job *job, size_t pieces, const esf_context *context);

#endif
