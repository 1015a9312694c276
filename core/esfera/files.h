/* Several files as one data set. They may be of any format, and columns are matched by name:
 *
 *     esf_table_read_files(paths, count, NULL, NULL, &table);    rows to train on
 *     esf_reader_open_files(paths, count, NULL, NULL, &reader);  all rows, to label in batches
 *
 * Neither takes more memory for more files. With one path they are esf_table_read and
 * esf_reader_open. */
#ifndef ESFERA_FILES_H
#define ESFERA_FILES_H

#include "model.h"

#include <stdio.h>

#define ESF_USUAL_TRAINING_ROWS 500000

/* The files' rows, one file after another. If there are more than the options' training_rows, so
 * many are drawn evenly from all, and always the same ones. A dataset refuses a column that some
 * file lacks. */
ESF_API esf_status esf_table_read_files(const char *const *paths, size_t count,
                                        const esf_read_options *options, const esf_context *context,
                                        esf_table **table);

/* Each batch comes from one file, and has that file's columns. */
ESF_API esf_status esf_reader_open_files(const char *const *paths, size_t count,
                                         const esf_read_options *options,
                                         const esf_context *context, esf_reader **reader);

/* The rows of a table that come from one of several files. */
typedef struct esf_data_file {
    const char *name; /* the file's, with its folders only if another has the same */
    const char *path;
    size_t index; /* among the paths */
    size_t first, rows;
    size_t all_rows; /* of which those were drawn; 0 in a batch */
} esf_data_file;

/* Returns how many there are, in the order of the rows: 0 unless several files were given. */
ESF_API size_t esf_table_files(const esf_table *table, const esf_data_file **files);

/* How many rows of each file fall in each of a model's classes, or units if it has no classes. */
typedef struct esf_file_counts esf_file_counts;

/* The model must outlive the counts, and not be a regression. */
ESF_API esf_status esf_file_counts_create(const esf_model *model, size_t files,
                                          esf_file_counts **counts);
ESF_API void esf_file_counts_free(esf_file_counts *counts);

/* Adds the labels of `count` rows from row `first` of a table that has files. */
ESF_API esf_status esf_file_counts_add(esf_file_counts *counts, const esf_table *table,
                                       size_t first, size_t count, const esf_labels *labels);

/* Returns the number of classes, and gives a file's name and its count for each class, then that
 * of its rows without one. 0 if there is no such file. */
ESF_API size_t esf_file_counts_of(const esf_file_counts *counts, size_t file, const char **name,
                                  const uint64_t **rows);

/* CSV with a line for each file, and a column for each class; also `none`, if some row has none.
 */
ESF_API esf_status esf_file_counts_write(const esf_file_counts *counts, FILE *stream);

#endif
