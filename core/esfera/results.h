/* Result files: models, labels and codes. Their bytes depend on the model and the labels alone. */
#ifndef ESFERA_RESULTS_H
#define ESFERA_RESULTS_H

#include "model.h"

#include <stdio.h>

/* Saves in the safetensors format. The file appears whole or not at all. */
ESF_API esf_status esf_model_save(const esf_model *model, const char *path);

/* The same bytes, to a stream. */
ESF_API esf_status esf_model_write(const esf_model *model, FILE *stream);

/* The same bytes, in memory that is to be given to free(). */
ESF_API esf_status esf_model_to_bytes(const esf_model *model, void **bytes, size_t *size);

/* A truncated or altered model fails with ESF_ERROR_INPUT, and one of a newer format with
 * ESF_ERROR_UNSUPPORTED. */
ESF_API esf_status esf_model_load(const char *path, esf_model **model);
ESF_API esf_status esf_model_from_bytes(const void *bytes, size_t size, esf_model **model);

/* CSV with a line for each prototype: its number, its place in the data's own units, and its value
 * in each "unit.NAME" tensor. Fails if the model has no tensor "codes". */
ESF_API esf_status esf_codes_write(const esf_model *model, FILE *stream);

/* CSV with a column for each of the model's outputs: the header, then any number of blocks.
 * `labels` holds `count` entries for each output, and the block's rows are numbered from
 * `first_row`. Without an array for `inside` or `outlier`, those cells are left empty. */
ESF_API esf_status esf_labels_write_header(const esf_model *model, FILE *stream);
ESF_API esf_status esf_labels_write(const esf_model *model, const esf_labels *labels,
                                    size_t first_row, size_t count, const esf_context *context,
                                    FILE *stream);

/* What labels.csv takes from the rows' own table, after the model's outputs: `inside`, if the model
 * looks for wild cells and has no such output; `name`; the kept columns; and `sample`, if there are
 * several files. */
typedef struct esf_label_source {
    const esf_dataset *dataset;
    size_t first;            /* the block's first row in the dataset */
    const char *name_column; /* NULL for none */
    const char *const *keep;
    size_t keep_count;
} esf_label_source;

ESF_API esf_status esf_labels_write_header_with(const esf_model *model,
                                                const esf_label_source *source, FILE *stream);
ESF_API esf_status esf_labels_write_with(const esf_model *model, const esf_labels *labels,
                                         const esf_label_source *source, size_t first_row,
                                         size_t count, const esf_context *context, FILE *stream);

#endif
