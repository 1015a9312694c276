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

typedef enum esf_transform {
    ESF_TRANSFORM_AUTO = 0, /* what the file's format asks for, which for most is none */
    ESF_TRANSFORM_NONE,
    ESF_TRANSFORM_LOG,  /* the natural logarithm, of positive numbers */
    ESF_TRANSFORM_ASINH /* asinh(x / cofactor) */
} esf_transform;

#define ESF_LARGEST_COFACTOR 1e300 /* and its reciprocal is the least */

ESF_API const char *esf_transform_name(esf_transform transform);

/* What a dataset's column is made from. A category has a column for each of its levels. */
typedef struct esf_feature {
    const char *column;      /* the table's */
    const char *level;       /* if not NULL, the feature is 1 in rows of this level, else 0 */
    esf_transform transform; /* never ESF_TRANSFORM_AUTO */
    double cofactor;
} esf_feature;

/* How a table's cells become a network's: (float)((x - offset[j]) * factor[j]), where x is feature
 * j. Under ESF_SCALE_UNIT the offsets are 0, the factors are 1, and each row is divided by its
 * length. All fields from `features` on may be zero. */
typedef struct esf_scaling {
    esf_scale scale; /* what was chosen; never ESF_SCALE_AUTO */
    size_t columns;
    const char *const *names; /* a level's is "column=level" */
    const double *offset;
    const double *factor;
    double distance_unit; /* a distance between scaled rows, times this, is the one users see */

    const esf_feature *features; /* NULL if each is the column of its name, as it is */
    /* Under ESF_SCALE_AUTO, a feature beyond these is wild, and missing in the scaled row. */
    const double *tame_low, *tame_high;
    size_t wild_cells; /* how many the data had that the scaling was fitted to */
    /* If that data had no names: its columns, and the same less those at the end that were ignored.
     */
    size_t unnamed_columns, fewest_unnamed_columns;
    const esf_read_options *reading; /* how it was read; NULL if without options */
} esf_scaling;

/* How many of a category's levels lie from this column on; 0 if the column is a number. */
ESF_API size_t esf_scaling_levels(const esf_scaling *scaling, size_t column);

/* Writes "mass", "log(mass)" or "sex=male" as snprintf would, and returns the whole length. */
ESF_API size_t esf_scaling_describe_column(const esf_scaling *scaling, size_t column, char *text,
                                           size_t room);

/* The options for reading fresh data: `given`, which may be NULL, and else those of the scaling.
 * Both kinds of missing cell count. The result has pointers into the arguments and `lists`, which
 * is to be given to free(). */
ESF_API esf_status esf_scaling_read_options(const esf_scaling *scaling,
                                            const esf_read_options *given,
                                            esf_read_options *options, void **lists);

/* A category has at most so many levels, and text is taken for one unasked only with few. */
#define ESF_MAX_LEVELS 1000
#define ESF_FEW_LEVELS 64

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
    /* Categories. Text is one too if `columns` names it, or if the table has no numbers. */
    const char *const *categorical; /* columns of text or numbers */
    size_t categorical_count;
    bool use_categories; /* all text of few levels, as the supervised networks want */
    /* Numbers are transformed before they are scaled. */
    esf_transform transform;
    const char *const *transformed; /* these columns; all if there are none */
    size_t transformed_count;
    double cofactor;              /* 0 for the file's own, or else 1 */
    const char *const *cofactors; /* "column=150" for a column's own, or "150" for the rest */
    size_t cofactor_count;
    /* If set, the dataset has this scaling, and of the above only the weights and `ignore` count.
     */
    const esf_scaling *scaling;
} esf_dataset_options;

/* The table must outlive the dataset. */
ESF_API esf_status esf_dataset_from_table(const esf_table *table,
                                          const esf_dataset_options *options,
                                          const esf_context *context, esf_dataset **dataset);

/* Uses all d columns, called x1, x2... The rows must outlive the dataset. */
ESF_API esf_status esf_dataset_from_floats(const float *rows, size_t n, size_t d, esf_scale scale,
                                           const esf_context *context, esf_dataset **dataset);

/* Fresh data under a model's scaling. A table's columns are matched by name. Rows of floats have
 * the scaling's columns, a 0 or 1 for each level, and are not yet transformed. */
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
/* The table that it was made from. Rows of floats have one that lasts as long as the dataset. */
ESF_API const esf_table *esf_dataset_table(const esf_dataset *dataset);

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

/* The column, of those left out, that holds the rows' ids or names; NULL if none does. */
ESF_API const char *esf_dataset_name_column(const esf_dataset *dataset);

/* How many scaled rows lack at least one cell, and how many of those lack all. A cell is NaN if it
 * is missing, wild or of an unseen level. */
ESF_API size_t esf_dataset_incomplete_rows(const esf_dataset *dataset);
ESF_API size_t esf_dataset_empty_rows(const esf_dataset *dataset);

typedef struct esf_cell_note {
    size_t row;       /* from 0 */
    size_t line;      /* in a text file, from 1; else 0 */
    size_t column;    /* in the table, from 0 */
    const char *name; /* the column's */
    const char *text; /* the cell's */
    const char *file; /* the file's name, if there are several; else NULL */
} esf_cell_note;

#define ESF_MOST_CELL_NOTES 100

/* What a user should hear of the cells. */
typedef struct esf_findings {
    size_t rows_with_missing, rows_all_missing; /* wild cells apart */
    size_t wild_cells, wild_rows;
    size_t wild_notes; /* the first wild cells, up to ESF_MOST_CELL_NOTES */
    const esf_cell_note *wild;
    size_t unseen_cells;  /* of a level that the scaling lacks */
    esf_cell_note unseen; /* one of them */
} esf_findings;

ESF_API const esf_findings *esf_dataset_findings(const esf_dataset *dataset);
/* Whether the row has a wild cell. */
ESF_API bool esf_dataset_row_is_wild(const esf_dataset *dataset, size_t row);

/* The scaled rows from `first` on: the dataset's own if it holds them, else made in `scratch`,
 * which has room for `count` rows. NULL if there are no such rows. */
ESF_API const float *esf_dataset_block(const esf_dataset *dataset, size_t first, size_t count,
                                       float *scratch);

/* Copies the scaled rows with these indices. */
ESF_API void esf_dataset_gather(const esf_dataset *dataset, const size_t *indices, size_t count,
                                float *rows);

#endif
