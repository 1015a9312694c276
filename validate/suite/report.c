#include "validate/suite/report.h"

#include "validate/suite/records.h"
#include "validate/suite/suite.h"

#include <math.h>

enum {
    BAR_PIXELS = 20,
    FRAME_PIXELS = 130,
    MOST_BARS = 200
};

typedef struct {
    const char *file, *title, *caption, *axis, *format;
    double marked; /* where a line crosses the bars */
    double (*length)(const json_t *record);
} bars;

static double reference_number(const json_t *record, const char *field) {
    return esf_record_number(json_object_get(record, "reference"), field);
}

static double speed_up(const json_t *record) {
    return reference_number(record, "seconds") / esf_record_number(record, "seconds");
}

static double rand_index(const json_t *record) {
    return esf_record_number(record, "ari");
}

static const char *figure(plot_report *report, const json_t *record, const char *field) {
    return plot_quantity(report, esf_record_number(record, field));
}

static void add_bars(plot_report *report, const json_t *records, const bars *style) {
    const char *names[MOST_BARS];
    const json_t *shown[MOST_BARS];
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(records) && count < MOST_BARS; i++) {
        shown[count] = json_array_get(records, i);
        names[count] = esf_record_text(shown[count], "name");
        if (isfinite(style->length(shown[count])))
            count++;
    }
    if (count == 0)
        return;
    plot_chart *chart =
        plot_add_chart(report, &(plot_chart_spec){.script = "validation_bars",
                                                  .file = style->file,
                                                  .title = style->title,
                                                  .caption = style->caption,
                                                  .width = PLOT_FULL_WIDTH,
                                                  .height = FRAME_PIXELS + count * BAR_PIXELS});
    plot_texts(chart, "names", names, count);
    plot_text(chart, "axis", style->axis);
    plot_text(chart, "bar_format", style->format);
    plot_number(chart, "marked", style->marked);
    plot_data(chart, "bars");
    for (size_t i = 0; i < count; i++)
        PLOT_ROW(chart, (double)i, style->length(shown[i]),
                 esf_record_is(shown[i], "result", ESF_FAILED));
}

static void add_kernel_failures(plot_report *report, const json_t *kernels) {
    if (esf_count_results(kernels, ESF_FAILED) == 0)
        return;
    plot_add_table(report, "Kernels that failed", "Each with the smallest case found.", 4);
    PLOT_CELLS(report, "check", "set", "fault", "to repeat it");
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *record = json_array_get(kernels, i);
        if (esf_record_is(record, "result", ESF_FAILED))
            PLOT_CELLS(report, esf_record_text(record, "name"), esf_record_text(record, "isa"),
                       esf_record_text(record, "message"), esf_record_text(record, "repeat"));
    }
}

static void add_kernels(plot_report *report, const json_t *kernels) {
    const size_t count = json_array_size(kernels);
    if (count == 0)
        return;
    plot_add_figure(report, "Kernel results compared",
                    plot_count(report, (uint64_t)esf_sum_field(kernels, "comparisons")));
    plot_add_table(report, "Kernels", "Each instruction set against the scalar reference.", 5);
    PLOT_CELLS(report, "check", "same on", "failed on", "cases in all", "results compared");
    for (size_t i = 0; i < count;) {
        const char *name = esf_record_text(json_array_get(kernels, i), "name");
        const char *sets[2] = {"", ""};
        double cases = 0;
        double comparisons = 0;
        for (const json_t *record; esf_record_is(record = json_array_get(kernels, i), "name", name);
             i++) {
            const char **list = &sets[esf_record_is(record, "result", ESF_FAILED)];
            *list = plot_format(report, "%s %s", *list, esf_record_text(record, "isa"));
            cases += esf_record_number(record, "cases");
            comparisons += esf_record_number(record, "comparisons");
        }
        PLOT_CELLS(report, name, sets[0], sets[1], plot_count(report, (uint64_t)cases),
                   plot_count(report, (uint64_t)comparisons));
    }
}

static void add_run_table(plot_report *report, const char *title, const json_t *records) {
    plot_add_table(report, title,
                   "\"same\" means that the model and every label have the reference's bits. Times "
                   "are of one training each. A network without classes is measured by its units.",
                   10);
    PLOT_CELLS(report, "name", "result", "classes", "ARI", "NMI", "quantisation error",
               "silhouette", "main figure", "seconds", "reference's seconds");
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        PLOT_CELLS(report, esf_record_text(record, "name"),
                   plot_format(report, "%s %s", esf_record_text(record, "result"),
                               esf_record_text(record, "message")),
                   figure(report, record, "classes"), figure(report, record, "ari"),
                   figure(report, record, "nmi"), figure(report, record, "quantisation_error"),
                   figure(report, record, "silhouette"),
                   plot_format(report, "%s %s", esf_record_text(record, "quality_name"),
                               figure(report, record, "quality")),
                   figure(report, record, "seconds"),
                   plot_quantity(report, reference_number(record, "seconds")));
    }
}

static void add_networks(plot_report *report, const json_t *networks) {
    if (json_array_size(networks) == 0)
        return;
    plot_add_figure(report, "Networks with the same bits",
                    plot_format(report, "%zu of %zu", esf_count_results(networks, ESF_SAME),
                                json_array_size(networks)));
    add_bars(report, networks,
             &(bars){"speed_up", "Training speed against the scalar reference",
                     "One run each on one thread, so only a guide. The line is the reference; a "
                     "red bar is a network whose results differ.",
                     "speed-up (times)", "%.1f×", 1, speed_up});
    add_run_table(report, "Networks", networks);
}

static void add_sets(plot_report *report, const json_t *sets) {
    if (json_array_size(sets) == 0)
        return;
    const char *mode = esf_record_text(json_array_get(sets, 0), "mode");
    const esf_score_summary summary = esf_summarise_scores(sets, mode);
    plot_add_figure(report, plot_format(report, "Mean ARI of %zu sets", summary.count),
                    plot_quantity(report, summary.adjusted_rand_index));
    add_bars(report, sets,
             &(bars){"sets", plot_format(report, "Agreement with the known labels, %s mode", mode),
                     "Each set against its best labelling, without the rows labelled 0. The line "
                     "is the mean.",
                     "adjusted Rand index", "%.3f", summary.adjusted_rand_index, rand_index});
    add_run_table(report, "Sets", sets);
}

static void add_scenes(plot_report *report, const json_t *scenes) {
    const char *const modes[] = {ESF_MODE_AUTOMATIC, ESF_MODE_CLASSIC};
    if (json_array_size(scenes) == 0)
        return;
    plot_chart *chart = plot_add_chart(
        report, &(plot_chart_spec){.script = "validation_scenes",
                                   .title = "Agreement with the scenes' classes",
                                   .caption = "A point for each scene and mode; 1 is perfect.",
                                   .width = PLOT_FULL_WIDTH});
    for (size_t mode = 0; mode < 2; mode++) {
        plot_data(chart, modes[mode]);
        for (size_t i = 0; i < json_array_size(scenes); i++) {
            const json_t *record = json_array_get(scenes, i);
            if (esf_record_is(record, "mode", modes[mode]))
                PLOT_ROW(chart, esf_record_number(record, "true_classes"), rand_index(record));
        }
    }
    plot_add_table(report, "Scenes", NULL, 5);
    PLOT_CELLS(report, "mode", "scenes", "mean ARI", "mean NMI", "right number of classes");
    for (size_t mode = 0; mode < 2; mode++) {
        const esf_score_summary summary = esf_summarise_scores(scenes, modes[mode]);
        PLOT_CELLS(report, modes[mode], plot_count(report, summary.count),
                   plot_quantity(report, summary.adjusted_rand_index),
                   plot_quantity(report, summary.normalised_mutual_information),
                   plot_format(report, "%.1f%%", 100 * summary.right_count));
    }
}

void esf_report_validation(plot_report *report, const json_t *results) {
    plot_add_subtitle(report,
                      plot_format(report, "Networks ran on %s", esf_record_text(results, "isa")));
    plot_report_add_png_copies(report);
    plot_add_figure(report, "Verdict", esf_record_text(results, "verdict"));
    add_kernel_failures(report, json_object_get(results, "kernels"));
    add_sets(report, json_object_get(results, "sets"));
    add_scenes(report, json_object_get(results, "scenes"));
    add_networks(report, json_object_get(results, "networks"));
    add_kernels(report, json_object_get(results, "kernels"));
}
