/* What the report of every network has: a title, notes on the data, key figures and the settings.
 */
#include "core/base/numbers.h"
#include "plots/charts.h"

#include <ctype.h>
#include <string.h>

enum {
    MOST_NAMED_COLUMNS = 12
};

static esf_status add_plain_report(plot_report *report, const plot_run *run) {
    plot_add_class_findings(report, run);
    return plot_add_common_charts(report, run);
}

static const struct {
    const char *network;
    plot_network_fn *add;
} network_reports[] = {
#define ESF_ENTRY(name) {#name, plot_##name##_report},
#include "registry/reports.h"
#undef ESF_ENTRY
    {NULL, add_plain_report}};

static plot_network_fn *find_network_report(const char *network) {
    size_t i = 0;
    while (network_reports[i].network && strcmp(network_reports[i].network, network) != 0)
        i++;
    return network_reports[i].add;
}

static bool is_initials(const char *word, size_t length) {
    static const char *const initials[] = {"ari", "isa", "mae", "nmi", "r2", "rmse"};
    for (size_t i = 0; i < ESF_COUNT_OF(initials); i++)
        if (strlen(initials[i]) == length && strncmp(word, initials[i], length) == 0)
            return true;
    return false;
}

/* "training_rmse" as "Training RMSE". */
static const char *fact_label(plot_report *report, const char *name) {
    char *label = PLOT_NEW(report, char, strlen(name) + 1, 1);
    bool initials = false;
    for (size_t i = 0; label && name[i]; i++) {
        if (i == 0 || name[i - 1] == '_')
            initials = is_initials(name + i, strcspn(name + i, "_"));
        const int letter = name[i] == '_' ? ' ' : (unsigned char)name[i];
        label[i] = (char)(i == 0 || initials ? toupper(letter) : letter);
    }
    return label ? label : "";
}

static const char *fact_value(plot_report *report, const esf_fact *fact) {
    return fact->text ? fact->text : plot_quantity(report, fact->number);
}

static void add_key_figures(plot_report *report, const plot_run *run, const plot_heading *heading) {
    plot_add_figure(report, "Rows", plot_count(report, run->rows));
    plot_add_figure(report, "Columns", plot_count(report, run->columns));
    if (run->classes)
        plot_add_figure(report, "Classes", plot_count(report, run->classes));
    for (size_t i = 0; i < heading->fact_count; i++)
        if (heading->facts[i].group == ESF_FIGURE)
            plot_add_figure(report, fact_label(report, heading->facts[i].name),
                            fact_value(report, &heading->facts[i]));
}

static void add_fact_rows(plot_report *report, const esf_fact *facts, size_t count,
                          esf_fact_group group) {
    for (size_t i = 0; i < count; i++)
        if (facts[i].group == group && !esf_fact_is_warning(&facts[i]))
            PLOT_CELLS(report, fact_label(report, facts[i].name), fact_value(report, &facts[i]));
}

void plot_end_run_report(plot_report *report, const plot_run *run, const plot_heading *heading) {
    const esf_fact *facts;
    const size_t count = esf_model_facts(run->model, &facts);
    plot_add_table(report, "Settings", "The same data and settings give the same results.", 2);
    PLOT_CELLS(report, "Setting", "Value", "Network", esf_model_network(run->model), "Scaling",
               esf_scale_name(esf_model_scaling(run->model)->scale));
    add_fact_rows(report, facts, count, ESF_SETTING);
    add_fact_rows(report, heading->facts, heading->fact_count, ESF_SETTING);
    size_t figures = 0;
    for (size_t i = 0; i < count; i++)
        figures += facts[i].group == ESF_FIGURE;
    if (figures == 0)
        return;
    plot_add_table(report, "Training", "Measured when the model was trained.", 2);
    PLOT_CELLS(report, "Figure", "Value");
    add_fact_rows(report, facts, count, ESF_FIGURE);
}

/* The first names, and how many more there are. */
static const char *list_columns(plot_report *report, const char *const *names, size_t count,
                                size_t most) {
    const char *shown[MOST_NAMED_COLUMNS];
    memcpy(shown, names, esf_min(count, most) * sizeof *names);
    if (count > most)
        shown[most - 1] =
            plot_format(report, "%s more columns", plot_count(report, count - most + 1));
    return plot_list(report, shown, esf_min(count, most));
}

/* "esfera cluster, on width and height" */
static const char *describe_run(plot_report *report, const plot_run *run,
                                const plot_heading *heading) {
    const char *const *names = run->column_names;
    return plot_format(report, "esfera %s, on %s", heading->command,
                       plot_columns_are_nameless(run)
                           ? plot_format(report, "%s columns, from %s to %s",
                                         plot_count(report, run->columns), names[0],
                                         names[run->columns - 1])
                           : list_columns(report, names, run->columns, MOST_NAMED_COLUMNS));
}

static void add_agreement(plot_report *report, const plot_run *run, const plot_heading *heading) {
    for (const esf_fact *fact = heading->facts; fact && fact < heading->facts + heading->fact_count;
         fact++)
        if (strcmp(fact->name, "ari") == 0)
            plot_add_finding(report,
                             plot_format(report,
                                         "The %s agree with the known labels to %.2f, where 1 is "
                                         "fully and 0 by chance (the adjusted Rand index).",
                                         run->classes ? "classes" : "units", fact->number));
}

static const char *count_rows(plot_report *report, size_t rows, const char *one,
                              const char *several) {
    return rows ? plot_amount(report, rows, one, several) : "";
}

/* What the network did not see. */
static void add_data_notes(plot_report *report, const plot_run *run) {
    const char *left_out =
        plot_columns_are_nameless(run) && run->left_out > PLOT_MOST_LEFT_OUT
            ? plot_amount(report, run->left_out, "column", "columns")
            : list_columns(report, run->left_out_names, run->left_out, PLOT_MOST_LEFT_OUT);
    plot_add_finding(
        report, plot_format(report, "%s%s%s",
                            run->left_out ? plot_format(report, "Not used: %s. ", left_out) : "",
                            count_rows(report, run->incomplete_rows,
                                       "row lacks a cell, and was labelled from its others. ",
                                       "rows lack cells, and were labelled from their others. "),
                            count_rows(report, run->unlabelled_rows, "row has no label. ",
                                       "rows have no label. ")));
    if (run->wild_rows)
        plot_add_caution(
            report,
            count_rows(
                report, run->wild_rows,
                "row has a wild cell, far beyond the rest of its column. Check it for a mistake.",
                "rows have a wild cell, far beyond the rest of its column. Check them for "
                "mistakes."));
}

static void add_warnings(plot_report *report, const esf_model *model) {
    const esf_fact *facts;
    const size_t count = esf_model_facts(model, &facts);
    for (const esf_fact *fact = facts; fact < facts + count; fact++)
        if (esf_fact_is_warning(fact))
            plot_add_caution(report, plot_format(report, "Warning: %s.", fact->text));
}

esf_status plot_run_report(const plot_run *run, const plot_heading *heading, plot_report **report) {
    const char *network = esf_model_network(run->model);
    plot_report *made = *report = plot_report_create(heading->title);
    if (!made)
        return ESF_ERROR_MEMORY;
    plot_report_heed(made, heading->context);
    plot_add_subtitle(made, describe_run(made, run, heading));
    add_key_figures(made, run, heading);
    const esf_status status = find_network_report(network)(made, run);
    add_agreement(made, run, heading);
    add_warnings(made, run->model);
    add_data_notes(made, run);
    if (status != ESF_OK) {
        plot_report_free(made);
        *report = NULL;
    }
    return status;
}
