/* Training layers, whatever the rule: epochs, held-out scores, early stopping and trials. */
#ifndef ESF_SUPERVISED_TRAINER_H
#define ESF_SUPERVISED_TRAINER_H

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/networks/supervised/layers.h"
#include "core/networks/supervised/score.h"

typedef struct esf_layer_trainer esf_layer_trainer;

/* One training run, from one random start. */
typedef struct esf_trial {
    const esf_layer_trainer *trainer;
    const esf_context *context;
    esf_arena arena;
    esf_random random;
    float *weights; /* what the trial would save now; they start at zero */
    void *learner;  /* the rule's own */
    size_t epoch;
    size_t *order;         /* the training rows, shuffled for this epoch */
    esf_outcome *outcomes; /* for each of them, before it was learned from */
    double last_loss;      /* the mean over the epoch before */
    bool converged;        /* set by the rule to end the training */
} esf_trial;

/* What all trials share: the examples, the layers and the learning rule. */
struct esf_layer_trainer {
    const char *network;
    esf_training_options training; /* with the epochs and the rate settled */
    esf_examples examples;
    esf_layers layers;
    const void *options; /* the rule's own */
    /* Allocates from the trial's arena, and leaves it to the caller to check that. */
    void (*begin)(esf_trial *trial);
    esf_status (*run_epoch)(esf_trial *trial);
    void (*describe)(const esf_trial *trial, esf_model *model);
};

/* Reports that `done` rows of the current epoch are over; fails if the user cancels. */
esf_status esf_trial_progress(const esf_trial *trial, size_t done);

/* The same from a task of a step over so many rows, if that is long enough to keep a user waiting.
 */
esf_status esf_trial_poll(const esf_trial *trial, const esf_task *task, size_t rows, size_t done);

/* The rate after `done` rows of the trial's current epoch. */
double esf_trial_rate(const esf_trial *trial, size_t done);

/* Enough epochs for so many updates on a small table, 20 on a large one, and fewer on a huge. */
size_t esf_usual_epochs(size_t rows, size_t batch, size_t updates);

/* Completes the layers, of which the rule, the count and the hidden widths must be set, and trains
 * them. The context must be resolved. */
esf_status esf_train_layers(esf_layer_trainer *trainer, const esf_context *context,
                            esf_arena *arena, esf_model **model);

#endif
