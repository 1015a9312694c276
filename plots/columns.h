/* A run's columns, as charts and tables show them. */
#ifndef ESF_PLOTS_COLUMNS_H
#define ESF_PLOTS_COLUMNS_H

#include "core/base/numbers.h"
#include "plots/run.h"

/* A scaled value of a column, in the data's units but for any transform. */
static inline double plot_unscale(const plot_run *run, size_t column, double scaled) {
    const esf_scaling *scaling = esf_model_scaling(run->model);
    return scaled / scaling->factor[column] + scaling->offset[column];
}

/* Without its transform, for where no value of it is shown. */
static inline const char *plot_plain_name(const plot_run *run, size_t column) {
    return esf_model_scaling(run->model)->names[column];
}

/* Over the rows that have a class, scaled; all 0 without any. */
typedef struct plot_spread {
    double mean, variance;
    double between; /* the part of the variance that lies between classes */
} plot_spread;

plot_spread plot_spread_of(const plot_run *run, size_t column);

/* Whether they are many and only numbered, as pixels are: nobody wants to hear of one of them. */
bool plot_columns_are_nameless(const plot_run *run);

/* The `count` columns with the lowest keys, in the file's order. NULL on failure, as when the keys
 * are NULL. */
const size_t *plot_choose_columns(plot_report *report, const plot_run *run, const float *keys,
                                  size_t count);

/* A variable is a column of numbers, or all the levels of a category. It goes by its first column.
 */
typedef struct plot_variables {
    const size_t *columns;
    size_t count, all;
} plot_variables;

/* Those with a `needed` column (which may be NULL), and up to `most` with those that differ most
 * between classes. None if the columns are nameless. */
plot_variables plot_choose_variables(plot_report *report, const plot_run *run, const bool *needed,
                                     size_t most);
const char *plot_variable_name(const plot_run *run, size_t column);

/* To a hundred-thousandth of the span or so, which drops the noise of float32. For "%.15g". */
double plot_rounded(double value, double span);
/* With enough digits to tell classes apart in a column far from zero, such as a latitude. */
const char *plot_mean_text(plot_report *report, const plot_run *run, size_t column, double scaled);
/* "in the data's units", or what holds instead. */
const char *plot_units_of(const plot_run *run);

#endif
