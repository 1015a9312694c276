/* Tables: the columns of a data file, as the file has them. */
#ifndef ESFERA_TABLE_H
#define ESFERA_TABLE_H

#include "base.h"

typedef struct esf_table esf_table;

/* Zeroed options, or NULL, work everything out from the file. */
typedef struct esf_read_options {
    const char *encoding; /* an iconv name; NULL is UTF-8 */
} esf_read_options;

/* Reads delimited text (also gzipped), .npy, IDX, SOM_PAK or ESOM data. "-" is standard input. */
ESF_API esf_status esf_table_read(const char *path, const esf_read_options *options,
                                  const esf_context *context, esf_table **table);
ESF_API void esf_table_free(esf_table *table);

ESF_API size_t esf_table_rows(const esf_table *table);
ESF_API size_t esf_table_columns(const esf_table *table);

/* Unnamed columns are called x1, x2... */
ESF_API const char *esf_table_column_name(const esf_table *table, size_t column);
ESF_API esf_status esf_table_find_column(const esf_table *table, const char *name, size_t *column);
ESF_API bool esf_table_column_is_text(const esf_table *table, size_t column);

/* Copies `count` cells of a numeric column, from row `first`. A missing cell is NaN. */
ESF_API esf_status esf_table_numbers(const esf_table *table, size_t column, size_t first,
                                     size_t count, double *numbers);

/* The class of a row that has none. */
#define ESF_NO_CLASS (-1)

/* A column read as labels. */
typedef struct esf_categories {
    size_t rows;
    int32_t *class_of_row; /* an index into names, or ESF_NO_CLASS for a missing cell */
    size_t classes;
    char **names; /* sorted: numbers by value, text by its bytes */
} esf_categories;

ESF_API esf_status esf_table_categories(const esf_table *table, size_t column,
                                        esf_categories *categories);
ESF_API void esf_categories_free(esf_categories *categories);

#endif
