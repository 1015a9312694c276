#include "core/classic/trial.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

enum {
    /* An epoch shows every row once. Of a larger dataset it shows a fresh sample of this size, so
     * that memory does not grow with the rows. */
    MOST_EPOCH_ROWS = 8192,
    GATHERED_ROWS = 64
};

esf_status esf_trial_start(const esf_ball *ball, const esf_classic_parameters *parameters,
                           uint64_t seed, size_t number, esf_arena *arena, esf_trial *trial) {
    const size_t epoch_rows = esf_min(esf_dataset_rows(ball->dataset), MOST_EPOCH_ROWS);
    *trial = (esf_trial){
        .groups = esf_groups_allocate(parameters->max_neurons, arena),
        .random = esf_random_stream(seed, "classic trial", number),
        .order = ESF_NEW(arena, size_t, epoch_rows, 1),
        .epoch_rows = epoch_rows,
        .gathered = ESF_NEW(arena, float, esf_min(epoch_rows, GATHERED_ROWS), ball->columns)};
    return esf_layer_start(ball, parameters, &trial->random, arena, &trial->layer);
}

static const float *next_row(esf_trial *trial) {
    const esf_ball *ball = trial->layer.regions.ball;
    if (trial->shown == 0) {
        esf_random_sample(&trial->random, esf_dataset_rows(ball->dataset), trial->epoch_rows,
                          trial->order);
        esf_random_shuffle(&trial->random, trial->order, trial->epoch_rows);
    }
    const size_t place = trial->shown % GATHERED_ROWS;
    if (place == 0)
        esf_ball_gather(ball, trial->order + trial->shown,
                        esf_min(trial->epoch_rows - trial->shown, GATHERED_ROWS), trial->gathered);
    if (++trial->shown == trial->epoch_rows)
        trial->shown = 0;
    return trial->gathered + place * ball->columns;
}

void esf_trial_advance(esf_trial *trial, size_t rows) {
    for (size_t i = 0; i < rows; i++) {
        trial->row = next_row(trial);
        esf_layer_learn(&trial->layer, trial->row);
    }
}
