/* Row weights. A row of weight 3 counts as three copies of it, and one of weight 0 as none. */
#ifndef ESF_DATA_WEIGHTS_H
#define ESF_DATA_WEIGHTS_H

#include "core/data/table.h"
#include "core/esfera/dataset.h"

/* The weights that the options ask for, checked and in the arena; NULL if there are none. */
esf_status esf_read_weights(const esf_table *table, const esf_dataset_options *options,
                            esf_arena *arena, const esf_weights **weights);

enum {
    ESF_MOST_SAMPLED_ROWS = 512
};

typedef struct esf_row_sample {
    size_t count, rows[ESF_MOST_SAMPLED_ROWS];
} esf_row_sample;

/* A fixed sample of at most so many rows: the one that repeating rows by their weights would give.
 */
void esf_sample_matrix(const esf_matrix *matrix, size_t most, esf_row_sample *sample);

#endif
