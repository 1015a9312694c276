/* What a network answers over the plane of two columns, or along one. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/esfera/predictor.h"
#include "plots/charts.h"
#include "plots/supervised/supervised.h"

#include <math.h>
#include <string.h>

enum {
    ACROSS = 480,
    UP = 260,
    VALUE_BANDS = 24,
    MARGIN_ONE_IN = 12,
    MOST_NAMED_CLASSES = 20
};

typedef struct {
    const plot_run *run;
    double low[2], high[2]; /* scaled */
    size_t lines;           /* of ACROSS places each */
    esf_labels answers;
    double least, most; /* of the values */
} region_view;

bool plot_has_regions(const plot_run *run) {
    return run->sample.count > 0 && esf_model_scaling(run->model)->scale != ESF_SCALE_UNIT &&
           (run->columns == 2 || (run->columns == 1 && run->sample.labels.value));
}

static void frame_rows(region_view *view) {
    const plot_run *run = view->run;
    for (size_t axis = 0; axis < run->columns; axis++) {
        double low = NAN, high = NAN;
        for (size_t i = 0; i < run->sample.count; i++) {
            low = fmin(low, run->sample.rows[i * run->columns + axis]);
            high = fmax(high, run->sample.rows[i * run->columns + axis]);
        }
        const double margin = high > low ? (high - low) / MARGIN_ONE_IN : 1;
        view->low[axis] = (isnan(low) ? 0 : low) - margin;
        view->high[axis] = (isnan(high) ? 0 : high) + margin;
    }
}

static double scaled_place(const region_view *view, size_t axis, double steps) {
    return view->low[axis] + (view->high[axis] - view->low[axis]) * steps / (axis ? UP : ACROSS);
}

static double place(const region_view *view, size_t axis, double steps) {
    return plot_unscale(view->run, axis, scaled_place(view, axis, steps));
}

esf_status plot_label_scaled(const esf_model *model, const float *rows, size_t count,
                             const esf_context *context, const esf_labels *labels) {
    esf_predictor *predictor = NULL;
    ESF_TRY(esf_predictor_create(model, count, context, &predictor));
    const esf_status status = esf_predictor_label_scaled(predictor, rows, count, context, labels);
    esf_predictor_free(predictor);
    return status;
}

static esf_status answer_everywhere(plot_report *report, region_view *view) {
    const size_t columns = view->run->columns, count = view->lines * ACROSS;
    if (view->run->classes)
        view->answers.class_index = PLOT_NEW(report, int32_t, count, 1);
    else
        view->answers.value = PLOT_NEW(report, double, count, 1);
    float *rows = PLOT_NEW(report, float, count, columns);
    if (!rows || !(view->answers.class_index || view->answers.value))
        return ESF_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < columns; axis++) {
            const size_t steps = axis ? i / ACROSS : i % ACROSS;
            rows[i * columns + axis] = (float)scaled_place(view, axis, (double)steps + 0.5);
        }
    return plot_label_scaled(view->run->model, rows, count, &(esf_context){.threads = 1},
                             &view->answers);
}

/* The known value or class of a sampled row if there is one, else the predicted. A class that the
 * model does not know is -1. */
static double mark_of_row(const plot_run *run, size_t i) {
    const plot_sample *sample = &run->sample;
    if (!run->classes)
        return sample->known_value ? sample->known_value[i] : sample->labels.value[i];
    if (!sample->known_class || !run->known_classes)
        return sample->labels.class_index[i];
    for (size_t class_index = 0; sample->known_class[i] >= 0 && class_index < run->classes;
         class_index++)
        if (strcmp(run->class_names[class_index], run->known_names[sample->known_class[i]]) == 0)
            return (double)class_index;
    return -1;
}

static void add_marks(plot_chart *chart, const region_view *view) {
    const plot_run *run = view->run;
    plot_data(chart, "rows");
    for (size_t i = 0; i < run->sample.count; i++) {
        const float *row = run->sample.rows + i * run->columns;
        PLOT_ROW(chart, plot_unscale(run, 0, row[0]),
                 run->columns == 2 ? plot_unscale(run, 1, row[1]) : 0, mark_of_row(run, i));
    }
}

static void find_value_range(region_view *view) {
    view->least = view->most = view->answers.value[0];
    for (size_t i = 0; i < view->run->sample.count; i++) {
        view->least = fmin(view->least, mark_of_row(view->run, i));
        view->most = fmax(view->most, mark_of_row(view->run, i));
    }
    if (view->most == view->least)
        view->most += fmax(fabs(view->least), 1);
}

/* The class, or the middle of the value's band. */
static double shade(const region_view *view, size_t i) {
    if (!view->answers.value)
        return view->answers.class_index[i];
    const double band = (view->most - view->least) / VALUE_BANDS;
    return view->least + band * (floor((view->answers.value[i] - view->least) / band) + 0.5);
}

/* Each stretch of a line with one shade is one box. */
static void add_stretches(plot_chart *chart, const region_view *view) {
    plot_data(chart, "stretches");
    for (size_t line = 0; line < UP; line++) {
        for (size_t start = 0, end = 1; end <= ACROSS; end++) {
            const double own = shade(view, line * ACROSS + start);
            if (end < ACROSS && shade(view, line * ACROSS + end) == own)
                continue;
            PLOT_ROW(chart, place(view, 0, (double)start), place(view, 0, (double)end),
                     place(view, 1, (double)line), place(view, 1, (double)line + 1), own);
            start = end;
        }
    }
}

static const char *value_name(const plot_run *run) {
    const esf_fact *target = esf_model_fact(run->model, "target");
    return target && target->text ? target->text : run->classes ? "class" : "value";
}

static plot_chart *start_chart(plot_report *report, const region_view *view, plot_chart_spec spec) {
    const plot_run *run = view->run;
    const bool known = run->sample.known_value || (run->sample.known_class && run->known_classes);
    spec.caption = plot_format(
        report, "%s Marks are %s, with their %s %s.", spec.caption,
        run->sample.count + run->unlabelled_rows < run->rows ? "a sample of the rows" : "the rows",
        known ? "actual" : "predicted", run->classes ? "classes" : "values");
    spec.width = PLOT_FULL_WIDTH;
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_text(chart, "x_label", run->column_names[0]);
    plot_text(chart, "value_label", value_name(run));
    plot_number(chart, "x_low", place(view, 0, 0));
    plot_number(chart, "x_high", place(view, 0, ACROSS));
    add_marks(chart, view);
    return chart;
}

static void add_fitted_curve(plot_report *report, const region_view *view) {
    plot_chart *chart =
        start_chart(report, view,
                    (plot_chart_spec){.script = "fit",
                                      .title = "Fitted curve",
                                      .caption = "The line is the network's answer."});
    plot_data(chart, "curve");
    for (size_t i = 0; i < ACROSS; i++)
        PLOT_ROW(chart, place(view, 0, (double)i + 0.5), view->answers.value[i]);
}

static void add_plane(plot_report *report, region_view *view) {
    const plot_run *run = view->run;
    if (view->answers.value)
        find_value_range(view);
    plot_chart *chart = start_chart(
        report, view,
        (plot_chart_spec){.script = "regions",
                          .title = run->classes ? "Decision regions" : "Fitted surface",
                          .caption = "The ground has the colour of the network's answer.",
                          .height = PLOT_HEIGHT * 3 / 2,
                          .image = PLOT_PNG});
    plot_text(chart, "y_label", run->column_names[1]);
    plot_number(chart, "y_low", place(view, 1, 0));
    plot_number(chart, "y_high", place(view, 1, UP));
    plot_number(chart, "least", view->least);
    plot_number(chart, "most", view->most);
    plot_number(chart, "classes", (double)run->classes);
    plot_number(chart, "keyed", run->classes <= MOST_NAMED_CLASSES);
    plot_texts(chart, "class_names", run->class_names, esf_min(run->classes, MOST_NAMED_CLASSES));
    add_stretches(chart, view);
}

esf_status plot_add_regions(plot_report *report, const plot_run *run) {
    region_view view = {.run = run, .lines = run->columns == 2 ? UP : 1};
    frame_rows(&view);
    ESF_TRY(answer_everywhere(report, &view));
    if (run->columns == 2)
        add_plane(report, &view);
    else
        add_fitted_curve(report, &view);
    return ESF_OK;
}
