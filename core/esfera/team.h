/* Teams: several processes that share one job, and get the bits that one alone would.
 *
 * The library sends nothing itself. The host gives it two ways to exchange, which are one call each
 * in MPI, and sets esf_context.team. Every rank then makes the same calls in the same order, with
 * the same data and options, and each gets the whole result. These calls share their work:
 *
 *     esf_dataset_from_*           each rank measures its own rows
 *     esf_som, esf_compete         batch epochs by rows; online training is repeated on every rank
 *     esf_cluster, and _classic    trials by rank
 *
 * esf_predict labels the rows that it is given and exchanges nothing. When a call fails on one
 * rank, the others may be waiting in an exchange, and it is for the host to fail that. */
#ifndef ESFERA_TEAM_H
#define ESFERA_TEAM_H

#include "base.h"

typedef enum esf_combination {
    ESF_COMBINE_SUM, /* which never overflows */
    ESF_COMBINE_MAX
} esf_combination;

#define ESF_EVERY_RANK SIZE_MAX

/* Every rank makes the same exchanges, on the thread that made the library call. A status
 * other than ESF_OK ends that call. */
typedef struct esf_team {
    size_t rank, size;
    /* Replaces each value with the sum or the largest of all the ranks'. */
    esf_status (*combine)(void *user, esf_combination how, int64_t *values, size_t count);
    /* Copies rank `from`'s bytes over those of rank `to`, which is another or ESF_EVERY_RANK. A
     * rank that is neither has no bytes. */
    esf_status (*copy)(void *user, size_t from, size_t to, void *bytes, size_t count);
    void *user;
} esf_team;

#endif
