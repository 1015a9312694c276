/* Self-organising maps and the competitive layer.
 *
 * Both models have the tensors "codes", "unit.rows" (int64: the training rows that a unit wins),
 * "unit.mean_distance" (float64: of those rows from it, 0 if there are none) and "training.error"
 * (float64: the mean distance of rows from their winners during each epoch), and the figures
 * "quantisation_error" (that mean for the finished codes), "mean_squared_error" and "empty_units".
 * Distances are in the units that esf_predict gives. */
#ifndef ESFERA_MAPS_H
#define ESFERA_MAPS_H

#include "model.h"
#include "search.h"

#define ESF_MAX_UNITS ((size_t)1 << 22)
#define ESF_MAX_EPOCHS ((size_t)1000000)

typedef enum esf_training_mode {
    ESF_TRAIN_BATCH = 0, /* units move once an epoch, to a mean of rows; uses all threads */
    ESF_TRAIN_ONLINE     /* units move after every row, taken in random order; uses one thread */
} esf_training_mode;

typedef struct esf_compete_options {
    uint64_t seed;
    size_t units;      /* has no default */
    esf_metric metric; /* ESF_METRIC_DOT needs a dataset with ESF_SCALE_UNIT */
    esf_training_mode mode;
    size_t epochs; /* 0: chosen from the rows. Batch training stops sooner once the units rest. */
    double rate;   /* online: the first step's; it falls to a hundredth of that */
} esf_compete_options;

ESF_API esf_compete_options esf_compete_defaults(void);

/* Trains a winner-take-all layer. The model's network is "compete". */
ESF_API esf_status esf_compete(const esf_dataset *dataset, const esf_compete_options *options,
                               const esf_context *context, esf_model **model);

#endif
