/* Reports: the command's report.html, one self-contained page of figures, charts and tables.
 *
 * The charts are drawn by the program gnuplot, which must be on the PATH. Without it these calls
 * fail with ESF_ERROR_UNSUPPORTED and say what to install. No other call starts a program. */
#ifndef ESFERA_REPORT_H
#define ESFERA_REPORT_H

#include "supervised.h"

#include <stdio.h>

/* Every field may be left NULL, and so may the whole. The four after the title have an entry for
 * each row. */
typedef struct esf_report_options {
    const char *title;
    /* Labels to score against, as for esf_evaluate. The truth comes first, and adds ARI and NMI. */
    const esf_target *truth, *target;
    const esf_row_use *uses; /* from esf_split_rows for `target`: charts the held-out rows apart */
    const esf_categories *row_names;
    /* Or the column of the dataset's table that has them. With neither, esf_dataset_name_column. */
    const char *name_column;
} esf_report_options;

/* Labels a dataset that has the model's scaling, and reports on it. Memory does not grow with the
 * rows. The file appears whole or not at all. */
ESF_API esf_status esf_report(const esf_model *model, const esf_dataset *dataset,
                              const esf_report_options *options, const esf_context *context,
                              const char *path);

/* The same bytes, to a stream. */
ESF_API esf_status esf_report_write(const esf_model *model, const esf_dataset *dataset,
                                    const esf_report_options *options, const esf_context *context,
                                    FILE *stream);

#endif
