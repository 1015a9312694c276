/* A network's answers against the right ones. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "plots/charts.h"
#include "plots/grid.h"
#include "plots/supervised/supervised.h"

#include <math.h>

enum {
    MOST_MARKS = 2000,
    MOST_HELD_OUT_ROWS = 20000,
    MOST_HELD_OUT_CELLS = 1 << 24,
    MOST_CLASSES_AT_HALF_WIDTH = 16
};

typedef struct {
    const char *file, *rows; /* the latter for the title */
    const char *target;
    bool sampled;
} answer_chart;

static void add_values(plot_report *report, answer_chart about, const double *actual,
                       const double *predicted, size_t count) {
    const size_t marks = esf_min(count, MOST_MARKS);
    const plot_chart_spec spec = {
        .script = "predicted",
        .file = about.file,
        .title = plot_format(report, "Predicted against actual: %s", about.rows),
        .caption = plot_format(report, "Right answers lie on the line.%s",
                               about.sampled || marks < count ? " A sample is shown." : "")};
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_text(chart, "x_label", plot_format(report, "actual %s", about.target));
    plot_data(chart, "pairs");
    double low = predicted[0], high = predicted[0];
    for (size_t mark = 0; mark < marks; mark++) {
        const size_t i = mark * count / marks;
        PLOT_ROW(chart, actual[i], predicted[i]);
        low = fmin(low, fmin(actual[i], predicted[i]));
        high = fmax(high, fmax(actual[i], predicted[i]));
    }
    plot_number(chart, "low", low);
    plot_number(chart, "high", high);
}

/* `grid` comes with its names and size, and `counts` has a row of `classes` for each actual one. */
static void add_confusion(plot_report *report, answer_chart about, plot_grid grid,
                          const uint64_t *counts, size_t classes) {
    const bool cut = esf_max(grid.rows, grid.columns) == PLOT_MOST_CLASSES;
    const plot_chart_spec spec = {
        .file = about.file,
        .title = plot_format(report, "Confusion matrix: %s", about.rows),
        .caption = plot_format(report, "Where the rows of each class were put.%s%s",
                               about.sampled ? " A sample is counted." : "",
                               cut ? " The first classes are shown." : "")};
    grid.row_label = plot_format(report, "actual %s", about.target);
    grid.column_label = "predicted";
    grid.shade_label = "% of the actual class";
    plot_add_confusion_grid(
        report, spec, grid,
        &(plot_confusion){counts, classes, .most_at_half_width = MOST_CLASSES_AT_HALF_WIDTH});
}

void plot_add_answers(plot_report *report, const plot_run *run) {
    const plot_sample *sample = &run->sample;
    if (sample->known_value && sample->labels.value && sample->count > 0)
        add_values(report,
                   (answer_chart){"predicted", "all rows", run->known_name,
                                  sample->count + run->unlabelled_rows < run->rows},
                   sample->known_value, sample->labels.value, sample->count);
    if (!run->confusion)
        return;
    const plot_grid grid = {.rows = esf_min(run->known_classes, PLOT_MOST_CLASSES),
                            .columns = esf_min(run->classes, PLOT_MOST_CLASSES),
                            .row_names = run->known_names,
                            .column_names = run->class_names};
    add_confusion(report, (answer_chart){"confusion", "all rows", run->known_name, false}, grid,
                  run->confusion, run->classes);
}

typedef struct {
    size_t *rows;
    size_t count;
    esf_labels labels;
    answer_chart about;
} held_out_answers;

static void add_held_out_values(plot_report *report, const esf_target *target,
                                const held_out_answers *answers) {
    double *actual = PLOT_NEW(report, double, answers->count, 1);
    if (!actual)
        return;
    for (size_t i = 0; i < answers->count; i++)
        actual[i] = target->values[answers->rows[i]];
    add_values(report, answers->about, actual, answers->labels.value, answers->count);
}

static void add_held_out_classes(plot_report *report, const esf_model *model,
                                 const esf_target *target, const held_out_answers *answers) {
    const char *const *names;
    const size_t classes = esf_min(esf_model_class_names(model, &names), PLOT_MOST_CLASSES);
    /* The last column takes the classes that are not shown. */
    uint64_t *counts = PLOT_NEW(report, uint64_t, classes, classes + 1);
    if (!counts)
        return;
    for (size_t i = 0; i < answers->count; i++) {
        const size_t actual = (size_t)target->class_of_row[answers->rows[i]];
        const size_t predicted = (size_t)answers->labels.class_index[i];
        if (actual < classes)
            counts[actual * (classes + 1) + esf_min(predicted, classes)]++;
    }
    add_confusion(
        report, answers->about,
        (plot_grid){.rows = classes, .columns = classes, .row_names = names, .column_names = names},
        counts, classes + 1);
}

esf_status plot_add_held_out(plot_report *report, const esf_model *model,
                             const esf_dataset *dataset, const esf_target *target,
                             const esf_row_use *uses, const esf_context *context) {
    if (target->values ? !(esf_model_outputs(model) & ESF_OUTPUT_VALUE)
                       : !target->class_of_row || esf_model_class_names(model, NULL) == 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the model did not learn such a target");
    size_t held_out = 0;
    for (size_t row = 0; row < target->rows; row++)
        held_out += uses[row] == ESF_ROW_HELD_OUT;
    if (held_out == 0)
        return ESF_OK;
    const size_t columns = esf_dataset_columns(dataset);
    const size_t most = esf_min(MOST_HELD_OUT_ROWS, esf_divide_up(MOST_HELD_OUT_CELLS, columns));
    const size_t step = esf_divide_up(held_out, most), count = esf_divide_up(held_out, step);
    held_out_answers answers = {
        .rows = PLOT_NEW(report, size_t, count, 1),
        .about = {"held_out", "held-out rows", target->name ? target->name : "target", step > 1}};
    if (target->values)
        answers.labels.value = PLOT_NEW(report, double, count, 1);
    else
        answers.labels.class_index = PLOT_NEW(report, int32_t, count, 1);
    float *cells = PLOT_NEW(report, float, count, columns);
    if (!cells || !answers.rows || !(answers.labels.value || answers.labels.class_index))
        return ESF_ERROR_MEMORY;
    for (size_t row = 0, seen = 0; row < target->rows; row++)
        if (uses[row] == ESF_ROW_HELD_OUT && seen++ % step == 0)
            answers.rows[answers.count++] = row;
    esf_dataset_gather(dataset, answers.rows, count, cells);
    ESF_TRY(plot_label_scaled(model, cells, count, context, &answers.labels));
    if (target->values)
        add_held_out_values(report, target, &answers);
    else
        add_held_out_classes(report, model, target, &answers);
    return ESF_OK;
}
