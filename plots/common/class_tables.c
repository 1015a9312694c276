/* The classes in words, and their means. */
#include "plots/charts.h"
#include "plots/common/traits.h"

#include <math.h>

enum {
    MOST_PLAIN_COLUMNS = 16, /* in the table of means, which has all that define a class as well */
    TRAITS = 5
};

static const char *share_text(plot_report *report, const plot_run *run, uint64_t rows) {
    return plot_percent(report, (double)rows / plot_labelled_rows(run));
}

static const char *trait_text(const plot_traits *traits, size_t which) {
    return (const char *[TRAITS]){traits->known, traits->apart, traits->mostly, traits->nearest,
                                  traits->typical}[which];
}

static const char *const TRAIT_NAMES[TRAITS] = {"Commonest label", "What sets it apart", "Mostly",
                                                "Nearest class", "Most typical rows"};

void plot_add_class_cards(plot_report *report, const plot_run *run) {
    if (run->classes == 0 || !plot_start_cards(report, PLOT_A_CLASS))
        return;
    const plot_traits *traits = plot_find_traits(report, run, NULL);
    plot_field(report, "Class");
    plot_field(report, "Rows");
    for (size_t which = 0; which < TRAITS; which++)
        plot_field(report, "%s", TRAIT_NAMES[which]);
    for (size_t c = 0; traits && c < esf_min(run->classes, PLOT_MOST_CLASSES); c++) {
        plot_card(report);
        plot_field(report, "Class %s", run->class_names[c]);
        plot_field(report, "%s (%s)", plot_count(report, run->class_rows[c]),
                   share_text(report, run, run->class_rows[c]));
        for (size_t which = 0; which < TRAITS; which++)
            plot_field(report, "%s", trait_text(&traits[c], which));
    }
}

void plot_add_class_bands(plot_report *report, const plot_run *run, plot_chart *chart,
                          size_t classes) {
    plot_add_class_cards(report, run);
    for (size_t c = 0; c < classes; c++)
        plot_add_spot(chart, &(plot_spot){PLOT_A_CLASS, c, .x = NAN, .y = (double)c});
}

static void add_words(plot_report *report, const plot_run *run, const plot_traits *traits) {
    const size_t classes = esf_min(run->classes, PLOT_MOST_CLASSES);
    size_t shown[TRAITS], count = 0;
    for (size_t which = 0; which < TRAITS; which++) {
        size_t c = 0;
        while (c < classes && !*trait_text(&traits[c], which))
            c++;
        if (c < classes)
            shown[count++] = which;
    }
    const char *caption =
        plot_format(report,
                    "%sTypical rows lie nearest to their class's mean%s. Rows count from 0, as in "
                    "labels.csv.%s",
                    plot_columns_are_nameless(run)
                        ? ""
                        : "High and low are against the other rows, with the class's mean. ",
                    run->sample.even_count + run->unlabelled_rows + run->wild_rows < run->rows
                        ? ", among the sampled ones"
                        : "",
                    classes < run->classes ? " Only the first classes are shown." : "");
    plot_add_table(report, "Classes", caption, 3 + count);
    plot_prose_from(report, 3);
    PLOT_CELLS(report, "Class", "Rows", "Share");
    for (size_t i = 0; i < count; i++)
        PLOT_CELLS(report, TRAIT_NAMES[shown[i]]);
    for (size_t c = 0; c < classes; c++) {
        PLOT_CELLS(report, run->class_names[c], plot_count(report, run->class_rows[c]),
                   share_text(report, run, run->class_rows[c]));
        for (size_t i = 0; i < count; i++)
            PLOT_CELLS(report, trait_text(&traits[c], shown[i]));
    }
}

void plot_add_class_table(plot_report *report, const plot_run *run) {
    const plot_traits *traits = run->classes ? plot_find_traits(report, run, NULL) : NULL;
    if (traits)
        add_words(report, run, traits);
}

static const char *commonest_level(plot_report *report, const plot_run *run, size_t class_index,
                                   size_t first) {
    const esf_scaling *scaling = esf_model_scaling(run->model);
    const char *level = NULL;
    double most = 0;
    for (size_t j = first, end = first + esf_scaling_levels(scaling, first); j < end; j++) {
        const double share = plot_unscale(run, j, run->class_mean[class_index * run->columns + j]);
        level = share > most ? scaling->features[j].level : level;
        most = fmax(most, share);
    }
    return !level ? "–"
           : scaling->scale == ESF_SCALE_UNIT
               ? level
               : plot_format(report, "%s (%.0f%%)", level, 100 * most);
}

void plot_add_class_means(plot_report *report, const plot_run *run) {
    bool *defining = PLOT_NEW(report, bool, run->columns, 1);
    if (run->classes == 0 || plot_columns_are_nameless(run) ||
        !plot_find_traits(report, run, defining))
        return;
    const plot_variables shown = plot_choose_variables(report, run, defining, MOST_PLAIN_COLUMNS);
    if (shown.count == 0)
        return;
    const char *left_out =
        shown.count == shown.all
            ? ""
            : plot_format(report,
                          " These %zu of the %s columns include all that set a class apart.",
                          shown.count, plot_count(report, shown.all));
    plot_add_table(
        report, "Class means",
        plot_format(report, "Each class's means, %s.%s%s", plot_units_of(run), left_out,
                    run->profiles_are_sampled ? " They are of a large, even sample." : ""),
        1 + shown.count);
    PLOT_CELLS(report, "Class");
    for (size_t i = 0; i < shown.count; i++)
        PLOT_CELLS(report, plot_variable_name(run, shown.columns[i]));
    for (size_t c = 0; c < esf_min(run->classes, PLOT_MOST_CLASSES); c++) {
        PLOT_CELLS(report, run->class_names[c]);
        for (const size_t *j = shown.columns; j < shown.columns + shown.count; j++)
            PLOT_CELLS(report, esf_scaling_levels(esf_model_scaling(run->model), *j)
                                   ? commonest_level(report, run, c, *j)
                                   : plot_mean_text(report, run, *j,
                                                    run->class_mean[c * run->columns + *j]));
    }
}
