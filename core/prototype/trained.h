/* What the competitive layer and the map have in common: the parts of a model. */
#ifndef ESF_PROTOTYPE_TRAINED_H
#define ESF_PROTOTYPE_TRAINED_H

#include "core/esfera/maps.h"
#include "core/model/model.h"
#include "core/prototype/tally.h"

typedef struct esf_training {
    size_t epochs;
    float *codes;
    double *epoch_error; /* in scaled units */
} esf_training;

/* Enough epochs for `rows_a_unit` steps for each unit, within these limits. */
size_t esf_epochs_for(size_t rows, size_t units, size_t rows_a_unit, size_t fewest, size_t most);

/* Starts a model with all that core/esfera/maps.h promises of both networks. The tally is that of
 * the finished codes, and makes no further pass. */
esf_status esf_trained_model(const char *network, const esf_training *training, esf_tally *tally,
                             esf_model **model);

#endif
