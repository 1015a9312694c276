/* A dataset and its target, checked and split into training rows and held-out rows. */
#ifndef ESF_SUPERVISED_EXAMPLES_H
#define ESF_SUPERVISED_EXAMPLES_H

#include "core/base/arena.h"
#include "core/esfera/supervised.h"

typedef struct esf_row_list {
    size_t *rows;
    size_t count;
} esf_row_list;

typedef struct esf_examples {
    const esf_dataset *dataset;
    const esf_target *target;
    size_t columns;
    size_t classes; /* 0 for a regression */
    esf_row_list training, held_out;
    double target_offset, target_scale; /* a regression learns (value - offset) / scale */
} esf_examples;

esf_status esf_examples_prepare(const esf_dataset *dataset, const esf_target *target,
                                const esf_training_options *training, esf_arena *arena,
                                esf_examples *examples);

static inline double esf_standard_value(const esf_examples *examples, size_t row) {
    return (examples->target->values[row] - examples->target_offset) / examples->target_scale;
}

/* A model that says what it learned, and on how many rows. */
esf_status esf_supervised_model(const char *network, const esf_examples *examples,
                                const esf_training_options *training, esf_model **model);

/* For a network's check: the model must say whether it classifies, and name its classes if so. */
esf_status esf_supervised_check(const esf_model *model, size_t *classes);

#endif
