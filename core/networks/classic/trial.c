#include "core/networks/classic/trial.h"

#include "core/base/call.h"
#include "core/base/numbers.h"

enum {
    /* An epoch shows every row once. Of a larger dataset it shows a fresh sample of this size, so
     * that memory does not grow with the rows. */
    MOST_EPOCH_ROWS = 8192,
    GATHERED_ROWS = 256
};

esf_status esf_trial_start(const esf_ball *ball, const esf_classic_parameters *parameters,
                           uint64_t seed, size_t number, const esf_context *context,
                           esf_classic_trial *trial) {
    *trial = (esf_classic_trial){.ball = ball,
                                 .context = {.isa = context->isa, .threads = 1},
                                 .random = esf_random_stream(seed, "classic trial", number),
                                 .epoch_rows =
                                     esf_min(esf_dataset_rows(ball->dataset), MOST_EPOCH_ROWS)};
    esf_arena *arena = &trial->arena;
    const size_t gathered = esf_min(trial->epoch_rows, GATHERED_ROWS);
    trial->groups = esf_groups_allocate(parameters->max_neurons, arena);
    trial->order = ESF_NEW(arena, size_t, trial->epoch_rows, 1);
    trial->gathered = ESF_NEW(arena, float, gathered, ball->columns);
    trial->region = ESF_NEW(arena, uint32_t, gathered, 1);
    ESF_TRY(esf_layer_start(ball, parameters, arena, &trial->layer));
    return esf_regions_sample(ball, parameters, context, &trial->random, arena, &trial->regions);
}

void esf_trial_free(esf_classic_trial *trial) {
    esf_codebook_free(trial->regions.places);
    esf_arena_free(&trial->arena);
}

static esf_status gather_rows(esf_classic_trial *trial) {
    if (trial->shown == 0) {
        esf_random_sample(&trial->random, esf_dataset_rows(trial->ball->dataset), trial->epoch_rows,
                          trial->order);
        esf_random_shuffle(&trial->random, trial->order, trial->epoch_rows);
    }
    const size_t count = esf_min(trial->epoch_rows - trial->shown, GATHERED_ROWS);
    esf_ball_gather(trial->ball, trial->order + trial->shown, count, trial->gathered);
    return esf_codebook_search(trial->regions.places, trial->gathered, count, &trial->context,
                               &(esf_matches){.winner = trial->region});
}

esf_status esf_trial_advance(esf_classic_trial *trial, size_t rows, const esf_context *context) {
    for (size_t i = 0; i < rows; i++) {
        const size_t place = trial->shown % GATHERED_ROWS;
        if (place == 0) {
            ESF_TRY(esf_progress(context, "train", i, rows));
            ESF_TRY(gather_rows(trial));
        }
        trial->row = trial->gathered + place * trial->ball->columns;
        esf_layer_learn(&trial->layer, trial->row, trial->regions.radius[trial->region[place]]);
        if (++trial->shown == trial->epoch_rows)
            trial->shown = 0;
    }
    return ESF_OK;
}
