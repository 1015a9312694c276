/* The sentences on a partition that open the page. */
#include "plots/charts.h"

enum {
    NAMED_VARIABLES = 3
};

static const char *describe_sizes(plot_report *report, const plot_run *run) {
    uint64_t largest = 0, smallest = UINT64_MAX;
    size_t filled = 0;
    for (const uint64_t *rows = run->class_rows; rows < run->class_rows + run->classes; rows++) {
        filled += *rows > 0;
        largest = *rows > largest ? *rows : largest;
        smallest = *rows > 0 && *rows < smallest ? *rows : smallest;
    }
    const char *rows =
        plot_amount(report, run->rows - run->unlabelled_rows - run->noise_rows, "row", "rows");
    if (filled < 2)
        return filled ? plot_format(report, "One class holds %s.", rows) : "No row has a class.";
    return plot_format(
        report, "%s fall into %s classes%s.", rows, plot_count(report, filled),
        largest == smallest
            ? " of one size"
            : plot_format(report, ": the largest has %s of them, and the smallest %s",
                          plot_percent(report, (double)largest / plot_labelled_rows(run)),
                          plot_amount(report, smallest, "row", "rows")));
}

static const char *describe_columns(plot_report *report, const plot_run *run) {
    const plot_variables telling = plot_choose_variables(report, run, NULL, NAMED_VARIABLES);
    if (run->classes < 2 || telling.count == 0 || telling.count == telling.all)
        return "";
    const char *names[NAMED_VARIABLES];
    for (size_t i = 0; i < telling.count; i++)
        names[i] = esf_scaling_levels(esf_model_scaling(run->model), telling.columns[i])
                       ? plot_variable_name(run, telling.columns[i])
                       : plot_plain_name(run, telling.columns[i]);
    return plot_format(report, " They differ most in %s.", plot_list(report, names, telling.count));
}

static const char *describe_outliers(plot_report *report, const plot_run *run) {
    const uint64_t outside = run->rows - run->unlabelled_rows - run->inside_rows;
    if (!(esf_model_outputs(run->model) & ESF_OUTPUT_INSIDE))
        return "";
    if (outside == 0)
        return " No row is an outlier.";
    return plot_format(report, " %s (%s)%s.",
                       plot_amount(report, outside, "row is an outlier", "rows are outliers"),
                       plot_percent(report, (double)outside / plot_labelled_rows(run)),
                       run->noise_rows ? ", left without a class" : "");
}

void plot_add_class_findings(plot_report *report, const plot_run *run) {
    if (run->classes > 0)
        plot_add_finding(report, plot_format(report, "%s%s%s", describe_sizes(report, run),
                                             describe_columns(report, run),
                                             describe_outliers(report, run)));
}

void plot_add_chosen_count_finding(plot_report *report, const plot_run *run) {
    double between = 0, variance = 0;
    for (size_t j = 0; j < run->columns; j++) {
        const plot_spread spread = plot_spread_of(run, j);
        between += spread.between;
        variance += spread.variance;
    }
    if (run->classes > 1 && variance > 0)
        plot_add_finding(
            report,
            plot_format(report,
                        "The classes account for %s of the variance. Their number comes from the "
                        "settings, and is no sign that the data has so many groups.",
                        plot_percent(report, between / variance)));
}
