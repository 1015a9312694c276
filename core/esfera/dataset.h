/* Datasets: the chosen columns of a table, scaled to the float32 rows that networks learn from. */
#ifndef ESFERA_DATASET_H
#define ESFERA_DATASET_H

#include "table.h"

typedef struct esf_dataset esf_dataset;

typedef enum esf_scale {
    ESF_SCALE_AUTO = 0, /* standard for columns in mixed units, else none */
    ESF_SCALE_NONE,     /* keeps the data's shape: centred, one power of two for all columns */
    ESF_SCALE_STANDARD, /* each column to mean 0 and standard deviation 1 */
    ESF_SCALE_MINMAX,   /* each column to the range from 0 to 1 */
    ESF_SCALE_UNIT      /* each row to length 1, uncentred; a row of zeros stays as it is */
} esf_scale;

ESF_API const char *esf_scale_name(esf_scale scale);
ESF_API esf_status esf_scale_from_name(const char *name, esf_scale *scale);

/* How a file's numbers become a network's: (float)((x - offset[j]) * factor[j]). Under
 * ESF_SCALE_UNIT the offsets are 0, the factors are 1, and each row is divided by its length. */
typedef struct esf_scaling {
    esf_scale scale; /* what was chosen; never ESF_SCALE_AUTO */
    size_t columns;
    const char *const *names;
    const double *offset;
    const double *factor;
    double distance_unit; /* a distance between scaled rows, times this, is the one users see */
} esf_scaling;

/* The weights' sum is at most this, and the largest is at least its reciprocal. */
#define ESF_LARGEST_WEIGHT 1e100

/* Zeroed options, or NULL, take every usable column and scale automatically. */
typedef struct esf_dataset_options {
    esf_scale scale;
    const char *const *columns; /* use exactly these, in the file's order */
    size_t column_count;
    const char *const *ignore; /* leave these out */
    size_t ignore_count;
    bool keep_constant; /* columns, which are otherwise left out */
    /* A row of weight 3 counts as three copies of it. One of weight 0 is only labelled. */
    const char *weight_column; /* is then not among the dataset's columns */
    const double *weights;     /* or else one for each row, which are copied */
} esf_dataset_options;

/* The table must outlive the dataset. */
ESF_API esf_status esf_dataset_from_table(const esf_table *table,
                                          const esf_dataset_options *options,
                                          const esf_context *context, esf_dataset **dataset);

/* Uses all d columns, called x1, x2... The rows must outlive the dataset. */
ESF_API esf_status esf_dataset_from_floats(const float *rows, size_t n, size_t d, esf_scale scale,
                                           const esf_context *context, esf_dataset **dataset);

/* Fresh data under a model's scaling. A table's columns are matched by name. */
ESF_API esf_status esf_dataset_from_table_scaled(const esf_table *table, const esf_scaling *scaling,
                                                 const esf_context *context, esf_dataset **dataset);
ESF_API esf_status esf_dataset_from_floats_scaled(const float *rows, size_t n,
                                                  const esf_scaling *scaling,
                                                  const esf_context *context,
                                                  esf_dataset **dataset);
ESF_API void esf_dataset_free(esf_dataset *dataset);

ESF_API size_t esf_dataset_rows(const esf_dataset *dataset);
ESF_API size_t esf_dataset_columns(const esf_dataset *dataset);
ESF_API const esf_scaling *esf_dataset_scaling(const esf_dataset *dataset);

/* One for each row, or NULL without weights. They are finite, not negative and not all 0. */
ESF_API const double *esf_dataset_weights(const esf_dataset *dataset);

/* Why ESF_SCALE_AUTO chose as it did, in words; NULL if the scaling was given. */
ESF_API const char *esf_dataset_scale_reason(const esf_dataset *dataset);

/* A column of the table that is not in the dataset. */
typedef struct esf_left_out {
    const char *name;
    const char *reason; /* "text", "constant", "mostly missing", "row counter", "ignored"... */
    bool requested;     /* by the options or the model, not because of what it holds */
} esf_left_out;

/* Returns how many there are. */
ESF_API size_t esf_dataset_left_out(const esf_dataset *dataset, const esf_left_out **columns);

/* How many rows lack at least one cell, and how many of those lack all. A missing cell is NaN. */
ESF_API size_t esf_dataset_incomplete_rows(const esf_dataset *dataset);
ESF_API size_t esf_dataset_empty_rows(const esf_dataset *dataset);

/* The scaled rows from `first` on: the dataset's own if it holds them, else made in `scratch`,
 * which has room for `count` rows. NULL if there are no such rows. */
ESF_API const float *esf_dataset_block(const esf_dataset *dataset, size_t first, size_t count,
                                       float *scratch);

/* Copies the scaled rows with these indices. */
ESF_API void esf_dataset_gather(const esf_dataset *dataset, const size_t *indices, size_t count,
                                float *rows);

#endif
