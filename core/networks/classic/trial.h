/* One trial: both layers, and the rows that they are shown. */
#ifndef ESF_CLASSIC_TRIAL_H
#define ESF_CLASSIC_TRIAL_H

#include "core/networks/classic/groups.h"
#include "core/networks/classic/regions.h"

typedef struct esf_classic_trial {
    esf_arena arena;
    const esf_ball *ball;
    esf_context context;
    esf_regions regions;
    esf_classic_layer layer;
    esf_groups groups;
    esf_random random;
    size_t *order; /* the rows of this epoch */
    size_t epoch_rows, shown;
    float *gathered;  /* the next few of them, in the ball's units */
    uint32_t *region; /* of each of those */
    const float *row; /* the latest */
} esf_classic_trial;

/* The ball must outlive the trial, which is freed even if this fails. */
esf_status esf_trial_start(const esf_ball *ball, const esf_classic_parameters *parameters,
                           uint64_t seed, size_t number, const esf_context *context,
                           esf_classic_trial *trial);
void esf_trial_free(esf_classic_trial *trial);

/* Leaves the groups as they were. The context hears of the progress, and may cancel. */
esf_status esf_trial_advance(esf_classic_trial *trial, size_t rows, const esf_context *context);

#endif
