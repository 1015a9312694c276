/* The main picture: the sampled rows in a plane, and the prototypes where those can be read. */
#include "core/base/error.h"
#include "plots/charts.h"
#include "plots/common/labels.h"
#include "plots/common/plane.h"

#include <math.h>
#include <string.h>
#include <unistr.h>

enum {
    MOST_PROTOTYPES = 200, /* more would hide the rows */
    MOST_KEYED_CLASSES = 12,
    LONGEST_LABEL = 18,
    CORNERS = 40,
    COLOURS = 20, /* in style.gp */
    /* In pixels. */
    TALL = 720,
    TOP = 46,
    BARE_MARGIN = 16,
    AXIS_LEFT = 130,
    AXIS_BOTTOM = 60,
    KEY_ROOM = 130,
    CHARACTER = 7,
    LABEL_PADDING = 9,
    SMALLEST_RADIUS = 6,
    POINTER_REACH = 16
};

/* Spheres that would paint the window more often than this only hide each other. */
static const double MOST_SPHERE_COVER = 1.0;

typedef struct {
    const plot_run *run;
    plot_plane plane;
    plot_window window;
    size_t prototypes; /* that are drawn */
    const float *codes, *radius;
    const int32_t *unit_class;
    size_t named, longest_name, far_rows, outliers;
    double left, bottom;
} row_view;

static int32_t group_of_row(const plot_sample *sample, size_t i) {
    if (sample->labels.class_index)
        return sample->labels.class_index[i];
    return sample->labels.unit ? (int32_t)sample->labels.unit[i] : 0;
}

static bool is_outlier(const plot_sample *sample, size_t i) {
    return sample->labels.inside && !sample->labels.inside[i];
}

static bool has_place(const row_view *view, size_t i) {
    return isfinite(view->plane.places[i][0] + view->plane.places[i][1]);
}

static size_t label_length(const char *name) {
    return esf_min(u8_mbsnlen((const uint8_t *)name, strlen(name)), LONGEST_LABEL);
}

static double radius_in_pixels(const row_view *view, size_t unit, size_t axis) {
    return view->plane.kind == PLOT_PILES && axis == 1
               ? view->window.pixels[1] / 30
               : view->radius[unit] * view->plane.stretch[axis] *
                     plot_pixels_a_unit(&view->window, axis);
}

static bool spheres_can_be_read(const row_view *view) {
    size_t visible = 0;
    double area = 0;
    for (size_t unit = 0; unit < view->run->units; unit++) {
        visible += radius_in_pixels(view, unit, 0) >= SMALLEST_RADIUS;
        area += M_PI * radius_in_pixels(view, unit, 0) * radius_in_pixels(view, unit, 1);
    }
    /* With more columns, a sphere's shadow also covers rows that lie outside it. */
    return view->run->columns <= 2 && 2 * visible > view->run->units &&
           area <= MOST_SPHERE_COVER * view->window.pixels[0] * view->window.pixels[1];
}

static void choose_prototypes(row_view *view) {
    const esf_model *model = view->run->model;
    view->codes = esf_model_values(model, "codes");
    view->radius = esf_model_values(model, "unit.radius");
    view->unit_class = esf_model_values(model, "unit.class");
    if (view->codes && view->plane.kind != PLOT_EMBEDDING && view->run->units <= MOST_PROTOTYPES &&
        (!view->radius || spheres_can_be_read(view)))
        view->prototypes = view->run->units;
}

static void place_prototype(const row_view *view, size_t unit, double place[2]) {
    plot_plane_place(&view->plane, view->codes + unit * view->run->columns, place);
    if (view->plane.kind == PLOT_PILES)
        place[1] = view->window.low[1] / 2;
}

static void add_outline(plot_chart *chart, const row_view *view, size_t unit) {
    double centre[2], reach[2];
    place_prototype(view, unit, centre);
    for (size_t axis = 0; axis < 2; axis++)
        reach[axis] = radius_in_pixels(view, unit, axis) / plot_pixels_a_unit(&view->window, axis);
    for (size_t corner = 0; corner <= CORNERS; corner++) {
        const double angle = 2 * M_PI * (double)corner / CORNERS;
        PLOT_ROW(chart, centre[0] + reach[0] * esf_cos(angle),
                 centre[1] + reach[1] * esf_sin(angle));
    }
    plot_gap(chart);
}

static void add_prototypes(plot_report *report, plot_chart *chart, const row_view *view) {
    if (view->prototypes > 0)
        plot_add_unit_cards(report, view->run);
    plot_number(chart, "spheres", view->prototypes && view->radius);
    plot_data(chart, "centres");
    for (size_t unit = 0; unit < view->prototypes; unit++) {
        double centre[2];
        place_prototype(view, unit, centre);
        plot_row(chart, centre, 2);
        plot_add_spot(chart, &(plot_spot){PLOT_A_UNIT, unit, .x = centre[0], .y = centre[1]});
    }
    plot_data(chart, "spheres");
    for (size_t colour = 0; view->radius && colour < COLOURS; colour++) {
        PLOT_ROW(chart, NAN, NAN); /* so that no index is empty */
        plot_gap(chart);
        for (size_t unit = 0; unit < view->prototypes; unit++)
            if ((view->unit_class ? (size_t)view->unit_class[unit] : unit) % COLOURS == colour)
                add_outline(chart, view, unit);
        plot_gap(chart);
        plot_gap(chart);
    }
}

/* Returns how many have a place. */
static size_t add_marks(plot_chart *chart, const row_view *view, plot_mark *marks) {
    const plot_sample *sample = &view->run->sample;
    const plot_window *window = &view->window;
    size_t count = 0;
    plot_data(chart, "rows");
    for (size_t i = 0; i < sample->count; i++) {
        if (!has_place(view, i))
            continue;
        double place[2];
        for (size_t axis = 0; axis < 2; axis++)
            place[axis] =
                plot_rounded(view->plane.places[i][axis], window->high[axis] - window->low[axis]);
        const bool far = plot_window_confine(window, place);
        const int32_t group = group_of_row(sample, i);
        PLOT_ROW(chart, place[0], place[1], group, is_outlier(sample, i), far);
        plot_add_spot(chart, &(plot_spot){PLOT_A_ROW, i, place[0], place[1], group});
        marks[count++] =
            (plot_mark){(place[0] - window->low[0]) * plot_pixels_a_unit(window, 0),
                        (place[1] - window->low[1]) * plot_pixels_a_unit(window, 1), group};
    }
    return count;
}

static void add_labels(plot_chart *chart, const row_view *view, const plot_label *labels) {
    const double *low = view->window.low;
    const double across = plot_pixels_a_unit(&view->window, 0),
                 up = plot_pixels_a_unit(&view->window, 1);
    plot_number(chart, "longest_label", LONGEST_LABEL);
    plot_texts(chart, "class_names", view->run->class_names, view->named);
    plot_data(chart, "labels");
    for (size_t c = 0; c < view->named; c++) {
        const plot_label *label = &labels[c];
        if (!label->placed)
            continue;
        const double x = low[0] + label->x / across, y = low[1] + label->y / up;
        PLOT_ROW(chart, x, y, (double)c, label->width / 2 / across, PLOT_LABEL_HEIGHT / 2.0 / up,
                 (label->anchor_x - label->x) / across, (label->anchor_y - label->y) / up);
        plot_add_spot(chart, &(plot_spot){PLOT_A_CLASS, c, .x = x, .y = y});
    }
}

static const char *describe(plot_report *report, const row_view *view) {
    const plot_run *run = view->run;
    const char *rows =
        run->sample.count + run->unlabelled_rows + run->wild_rows >= run->rows
            ? "Each mark is a row."
            : plot_format(report, "A sample of %s rows, with extra ones from small classes.",
                          plot_count(report, run->sample.count));
    const char *plane =
        view->plane.kind == PLOT_EMBEDDING
            ? plot_format(report,
                          " Rows that are alike in the %s columns lie together, as in UMAP; the "
                          "sizes of groups and of gaps mean nothing.",
                          plot_count(report, run->columns))
        : run->columns > 2 ? " Classes that overlap here may lie apart in other directions."
                           : "";
    const char *prototypes = !view->prototypes ? ""
                             : view->radius ? " Discs are the spheres, and crosses their centres."
                                            : " Crosses are the prototypes.";
    const char *far = view->far_rows == 0
                          ? ""
                          : plot_format(report, " Diamonds on the edge stand for %s beyond it.",
                                        plot_amount(report, view->far_rows, "row", "rows"));
    return plot_format(report, "%s%s%s%s Point at a row or a class to see what it is.", rows, plane,
                       prototypes, far);
}

static void add_frame(plot_chart *chart, const row_view *view) {
    plot_text(chart, "x_label", view->plane.labels[0]);
    plot_text(chart, "y_label", view->plane.labels[1]);
    plot_number(chart, "piled", view->plane.kind == PLOT_PILES);
    plot_number(chart, "bare", view->plane.kind == PLOT_EMBEDDING);
    plot_number(chart, "left", view->left);
    plot_number(chart, "bottom", view->bottom);
    plot_number(chart, "width", view->window.pixels[0]);
    plot_number(chart, "height", view->window.pixels[1]);
    plot_number(chart, "x_low", view->window.low[0]);
    plot_number(chart, "x_high", view->window.high[0]);
    plot_number(chart, "y_low", view->window.low[1]);
    plot_number(chart, "y_high", view->window.high[1]);
    plot_number(chart, "keyed", view->named <= MOST_KEYED_CLASSES ? (double)view->named : 0);
    plot_number(chart, "outliers", (double)view->outliers);
    plot_number(chart, "far_rows", (double)view->far_rows);
    plot_number(chart, "noise", (double)view->run->noise_rows);
}

/* False if no row has a place. */
static bool lay_out(plot_report *report, row_view *view) {
    const plot_run *run = view->run;
    const bool bare = view->plane.kind == PLOT_EMBEDDING;
    view->named = esf_min(run->classes, PLOT_MOST_CLASSES);
    for (size_t c = 0; view->named <= MOST_KEYED_CLASSES && c < view->named; c++)
        view->longest_name = esf_max(view->longest_name, label_length(run->class_names[c]));
    view->left = bare ? BARE_MARGIN : AXIS_LEFT;
    view->bottom = bare ? BARE_MARGIN : AXIS_BOTTOM;
    view->window.pixels[0] =
        PLOT_FULL_WIDTH - view->left -
        (double)esf_max(KEY_ROOM, KEY_ROOM / 2 + CHARACTER * view->longest_name);
    view->window.pixels[1] =
        (view->plane.kind == PLOT_PILES ? PLOT_HEIGHT : TALL) - TOP - view->bottom;
    if (!plot_window_fit(report, &view->plane, run->sample.count, &view->window))
        return false;
    for (size_t i = 0; i < run->sample.count; i++) {
        double place[2] = {view->plane.places[i][0], view->plane.places[i][1]};
        view->far_rows += has_place(view, i) && plot_window_confine(&view->window, place);
        view->outliers += has_place(view, i) && is_outlier(&run->sample, i);
    }
    return true;
}

esf_status plot_add_rows(plot_report *report, const plot_run *run) {
    if (run->sample.count == 0)
        return ESF_OK;
    row_view view = {.run = run};
    ESF_TRY(plot_plane_fit(report, run, &view.plane));
    if (!lay_out(report, &view))
        return ESF_OK;
    choose_prototypes(&view);
    plot_mark *marks = PLOT_NEW(report, plot_mark, run->sample.count, 1);
    plot_label *labels = PLOT_NEW(report, plot_label, view.named, 1);
    if (!marks || !labels)
        return ESF_ERROR_MEMORY;
    const plot_chart_spec spec = {.script = "rows",
                                  .title = run->classes ? "Rows by class"
                                           : run->units ? "Rows by unit"
                                                        : "Rows",
                                  .caption = describe(report, &view),
                                  .width = PLOT_FULL_WIDTH,
                                  .height = (size_t)(view.window.pixels[1] + view.bottom) + TOP,
                                  .reach = POINTER_REACH};
    plot_chart *chart = plot_add_chart(report, &spec);
    add_frame(chart, &view);
    const size_t count = add_marks(chart, &view, marks);
    add_prototypes(report, chart, &view);
    for (size_t c = 0; c < view.named; c++)
        labels[c].width = (double)(LABEL_PADDING + CHARACTER * label_length(run->class_names[c]));
    plot_place_labels(report, marks, count, view.window.pixels, labels, view.named);
    add_labels(chart, &view, labels);
    plot_add_row_cards(report, run);
    plot_add_class_cards(report, run);
    plot_add_plane_file(report, run, view.plane.places[0],
                        (double[]){view.window.high[0] - view.window.low[0],
                                   view.window.high[1] - view.window.low[1]});
    return ESF_OK;
}
