/* Which columns are worth showing, and their values as text. */
#include "plots/columns.h"

#include "core/base/sort.h"

#include <math.h>
#include <string.h>

enum {
    MOST_PROFILED_X_COLUMNS = 16,
    MOST_PROFILED_NUMBERED_COLUMNS = 40, /* a survey's Q1, Q2... do mean something */
    ROUNDED_DIGITS = 5
};

plot_spread plot_spread_of(const plot_run *run, size_t column) {
    double rows = 0, sum = 0, between = 0, within = 0;
    for (size_t c = 0; c < run->classes; c++)
        if (!isnan(run->class_mean[c * run->columns + column])) {
            rows += (double)run->class_rows[c];
            sum += (double)run->class_rows[c] * run->class_mean[c * run->columns + column];
        }
    if (rows == 0)
        return (plot_spread){0};
    for (size_t c = 0; c < run->classes; c++) {
        const double shift = run->class_mean[c * run->columns + column] - sum / rows;
        const double deviation = run->class_deviation[c * run->columns + column];
        if (!isnan(shift)) {
            between += (double)run->class_rows[c] * shift * shift;
            within += (double)run->class_rows[c] * deviation * deviation;
        }
    }
    return (plot_spread){sum / rows, (between + within) / rows, between / rows};
}

bool plot_columns_are_nameless(const plot_run *run) {
    const char *const *names = esf_model_scaling(run->model)->names;
    const size_t stem = strcspn(names[0], "0123456789");
    if (run->columns <= (stem == 1 && names[0][0] == 'x' ? MOST_PROFILED_X_COLUMNS
                                                         : MOST_PROFILED_NUMBERED_COLUMNS))
        return false;
    for (size_t j = 0; j < run->columns; j++)
        if (strncmp(names[j], names[0], stem) != 0 ||
            names[j][stem + strspn(names[j] + stem, "0123456789x_")] != '\0')
            return false;
    return true;
}

const size_t *plot_choose_columns(plot_report *report, const plot_run *run, const float *keys,
                                  size_t count) {
    uint32_t *order = PLOT_NEW(report, uint32_t, run->columns, 1);
    bool *wanted = PLOT_NEW(report, bool, run->columns, 1);
    size_t *chosen = PLOT_NEW(report, size_t, count, 1);
    if (!keys || !order || !wanted || !chosen ||
        esf_sort_order(keys, run->columns, order) != ESF_OK)
        return NULL;
    for (size_t place = 0; place < count; place++)
        wanted[order[place]] = true;
    for (size_t j = 0, place = 0; j < run->columns; j++)
        if (wanted[j])
            chosen[place++] = j;
    return chosen;
}

plot_variables plot_choose_variables(plot_report *report, const plot_run *run, const bool *needed,
                                     size_t most) {
    const esf_scaling *scaling = esf_model_scaling(run->model);
    float *keys = PLOT_NEW(report, float, run->columns, 1);
    size_t all = 0, forced = 0;
    for (size_t j = 0, end; keys && j < run->columns; j = end, all++) {
        end = j + esf_max(esf_scaling_levels(scaling, j), 1);
        bool is_needed = false;
        for (size_t i = j; i < end; i++) {
            keys[i] = i > j ? INFINITY : 0;
            keys[j] -= (float)plot_spread_of(run, i).between;
            is_needed |= needed && needed[i];
        }
        keys[j] = is_needed ? -INFINITY : keys[j];
        forced += is_needed;
    }
    const size_t count = plot_columns_are_nameless(run) ? 0 : esf_min(all, esf_max(most, forced));
    const size_t *columns = plot_choose_columns(report, run, keys, count);
    return (plot_variables){columns, columns ? count : 0, all};
}

const char *plot_variable_name(const plot_run *run, size_t column) {
    const esf_scaling *scaling = esf_model_scaling(run->model);
    return esf_scaling_levels(scaling, column) ? scaling->features[column].column
                                               : run->column_names[column];
}

double plot_rounded(double value, double span) {
    if (!(span > 0) || isinf(span))
        return value;
    const double steps = esf_pow(10, ROUNDED_DIGITS - ceil(esf_log(span) / M_LN10));
    return (isfinite(value * steps) ? round(value * steps) / steps : value) + 0.0; /* never -0 */
}

const char *plot_mean_text(plot_report *report, const plot_run *run, size_t column, double scaled) {
    const double value = plot_unscale(run, column, scaled);
    const double spread =
        sqrt(plot_spread_of(run, column).variance) / esf_model_scaling(run->model)->factor[column];
    if (!(spread > 0))
        return plot_quantity(report, value);
    const double digits = ceil(esf_log(fabs(value / spread)) / M_LN10) + 2;
    if (digits > 4 && (fabs(value) < 1e3 || spread < 1e2))
        return plot_format(report, "%.*g", (int)fmin(digits, 15), value);
    return plot_quantity(report, plot_rounded(value, 10 * spread));
}

const char *plot_units_of(const plot_run *run) {
    return esf_model_scaling(run->model)->scale == ESF_SCALE_UNIT ? "of rows scaled to length 1"
           : esf_model_scaling(run->model)->features
               ? "in the data's units, after any transform, or as shares of rows"
               : "in the data's units";
}
