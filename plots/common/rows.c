/* The sampled rows on a plane, with the prototypes and their spheres. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "plots/charts.h"

#include <math.h>

enum {
    STACKS = 100, /* into which the rows of one column are piled */
    MOST_PROTOTYPES = 4000,
    MOST_CROSSES = 1500, /* more would hide the rows */
    ALL_CORNERS = 16000, /* shared among the spheres' outlines, which make most of the file */
    FEWEST_CORNERS = 10,
    MOST_CORNERS = 48,
    COLOURS = 10 /* in style.gp */
};

/* Shadows wider than this share of the view would only hide it. */
static const double WIDEST_USEFUL_RADIUS = 0.2;

typedef struct {
    const plot_run *run;
    plot_plane plane;
    double (*places)[2];
    double low[2], high[2];
    size_t prototypes, crosses;
    const float *codes, *radius;
    const int32_t *unit_class;
} row_view;

static double group_of_row(const plot_sample *sample, size_t i) {
    if (sample->labels.class_index)
        return sample->labels.class_index[i];
    return sample->labels.unit ? (double)sample->labels.unit[i] : 0;
}

static size_t group_of_unit(const row_view *view, size_t unit) {
    return view->unit_class ? (size_t)view->unit_class[unit] : unit;
}

static void pile_rows(row_view *view) {
    size_t heights[STACKS + 1] = {0};
    const double width = view->high[0] - view->low[0];
    for (size_t i = 0; i < view->run->sample.count; i++) {
        const double share = (view->places[i][0] - view->low[0]) / width;
        view->places[i][1] = (double)++heights[share > 0 ? (size_t)(fmin(share, 1) * STACKS) : 0];
        view->high[1] = fmax(view->high[1], view->places[i][1]);
    }
    view->low[1] = -view->high[1] / 8; /* room for the spheres */
}

static void place_rows(row_view *view) {
    const plot_run *run = view->run;
    for (size_t i = 0; i < run->sample.count; i++) {
        plot_plane_place(&view->plane, run->sample.rows + i * run->columns, view->places[i]);
        for (size_t axis = 0; axis < 2; axis++) {
            view->low[axis] = fmin(view->low[axis], view->places[i][axis]);
            view->high[axis] = fmax(view->high[axis], view->places[i][axis]);
        }
    }
    for (size_t axis = 0; axis < 2; axis++)
        if (isnan(view->low[axis]))
            view->low[axis] = view->high[axis] = 0;
    if (run->columns == 1)
        pile_rows(view);
}

static bool spheres_are_useful(const row_view *view) {
    if (!view->plane.axes)
        return true;
    double total = 0;
    for (size_t unit = 0; unit < view->prototypes; unit++)
        total += view->radius[unit] * view->plane.stretch[0];
    return total <=
           WIDEST_USEFUL_RADIUS * (view->high[0] - view->low[0]) * (double)view->prototypes;
}

static void place_prototype(const row_view *view, size_t unit, double place[2]) {
    plot_plane_place(&view->plane, view->codes + unit * view->run->columns, place);
    if (view->run->columns == 1)
        place[1] = view->low[1] / 2;
}

static void add_outline(plot_chart *chart, const row_view *view, size_t unit) {
    const size_t corners = esf_clamp(ALL_CORNERS / view->prototypes, FEWEST_CORNERS, MOST_CORNERS);
    const double across = view->radius[unit] * view->plane.stretch[0];
    const double up =
        view->run->columns == 1 ? view->low[1] / 3 : view->radius[unit] * view->plane.stretch[1];
    double centre[2];
    place_prototype(view, unit, centre);
    for (size_t corner = 0; corner <= corners; corner++) {
        const double angle = 2 * M_PI * (double)corner / (double)corners;
        PLOT_ROW(chart, centre[0] + across * esf_cos(angle), centre[1] + up * esf_sin(angle));
    }
    plot_gap(chart);
}

static void add_prototypes(plot_chart *chart, const row_view *view) {
    plot_number(chart, "prototypes", (double)view->crosses);
    plot_data(chart, "centres");
    for (size_t unit = 0; unit < view->crosses; unit++) {
        double centre[2];
        place_prototype(view, unit, centre);
        plot_row(chart, centre, 2);
    }
    plot_data(chart, "spheres");
    for (size_t colour = 0; colour < COLOURS; colour++) {
        PLOT_ROW(chart, NAN, NAN); /* so that no index is empty */
        plot_gap(chart);
        for (size_t unit = 0; view->radius && unit < view->prototypes; unit++)
            if (group_of_unit(view, unit) % COLOURS == colour)
                add_outline(chart, view, unit);
        plot_gap(chart);
        plot_gap(chart);
    }
}

/* In a table of two columns, a row that lacks a cell has no place. */
static bool shows_row(const row_view *view, size_t i) {
    return !isnan(view->places[i][0] + view->places[i][1]);
}

static bool shows_any_row(const row_view *view) {
    for (size_t i = 0; i < view->run->sample.count; i++)
        if (shows_row(view, i))
            return true;
    return false;
}

static bool shows_class(const row_view *view, size_t i, size_t class_index) {
    return group_of_row(&view->run->sample, i) == (double)class_index && shows_row(view, i);
}

/* The row nearest to a class's mean lies on the class, even if that is a ring. NULL if none. */
static const double *central_place(const row_view *view, size_t class_index) {
    double sum[2] = {0}, count = 0, nearest = INFINITY;
    for (size_t i = 0; i < view->run->sample.count; i++)
        if (shows_class(view, i, class_index)) {
            sum[0] += view->places[i][0];
            sum[1] += view->places[i][1];
            count++;
        }
    const double *central = NULL;
    for (size_t i = 0; i < view->run->sample.count; i++)
        if (shows_class(view, i, class_index)) {
            const double *place = view->places[i];
            const double dx = place[0] - sum[0] / count, dy = place[1] - sum[1] / count;
            const double gap = sqrt(dx * dx + dy * dy);
            central = gap < nearest ? place : central;
            nearest = fmin(gap, nearest);
        }
    return central;
}

static void add_class_names(plot_chart *chart, const row_view *view) {
    const size_t named = esf_min(view->run->classes, PLOT_MOST_CLASSES);
    plot_number(chart, "classes", (double)view->run->classes);
    plot_texts(chart, "class_names", view->run->class_names, named);
    plot_data(chart, "class_places");
    for (size_t class_index = 0; class_index < named; class_index++) {
        const double *place = central_place(view, class_index);
        if (place)
            PLOT_ROW(chart, place[0], place[1], (double)class_index);
    }
}

static const char *describe(plot_report *report, const row_view *view, bool spheres_left_out) {
    const plot_run *run = view->run;
    const char *rows =
        run->sample.count + run->unlabelled_rows == run->rows
            ? "Each mark is a row."
            : plot_format(report, "A sample of %s rows, with extra ones from small classes.",
                          plot_count(report, run->sample.count));
    const char *spheres = spheres_left_out ? " The spheres' shadows would fill the view."
                          : view->radius   ? " Shaded discs are the spheres."
                                           : "";
    const char *crosses = !view->crosses ? ""
                          : *spheres     ? " Crosses are their centres."
                                         : " Crosses are the prototypes.";
    return plot_format(report, "%s%s%s%s", rows, spheres, crosses,
                       view->plane.axes ? " Classes that overlap here may lie apart in other "
                                          "directions."
                                        : "");
}

static void add_axes(plot_chart *chart, const row_view *view) {
    const bool piled = view->run->columns == 1;
    plot_text(chart, "x_label", view->plane.labels[0]);
    plot_text(chart, "y_label", piled ? "rows, piled up" : view->plane.labels[1]);
    plot_number(chart, "piled", piled);
    plot_number(chart, "same_units", view->plane.stretch[0] == view->plane.stretch[1]);
    plot_number(chart, "x_low", view->low[0]);
    plot_number(chart, "x_high", view->high[0]);
    plot_number(chart, "y_low", view->low[1]);
    plot_number(chart, "y_high", view->high[1]);
}

esf_status plot_add_rows(plot_report *report, const plot_run *run) {
    if (run->sample.count == 0)
        return ESF_OK;
    row_view view = {.run = run,
                     .places = plot_allocate(report, run->sample.count, 2, sizeof(double)),
                     .low = {NAN, NAN},
                     .high = {NAN, NAN},
                     .prototypes = run->units <= MOST_PROTOTYPES ? run->units : 0,
                     .crosses = run->units <= MOST_CROSSES ? run->units : 0,
                     .codes = esf_model_values(run->model, "codes"),
                     .unit_class = esf_model_values(run->model, "unit.class")};
    if (!view.places)
        return ESF_ERROR_MEMORY;
    ESF_TRY(plot_plane_fit(report, run, &view.plane));
    place_rows(&view);
    if (!shows_any_row(&view))
        return ESF_OK;
    view.radius = view.prototypes ? esf_model_values(run->model, "unit.radius") : NULL;
    const bool spheres_left_out = view.radius && !spheres_are_useful(&view);
    view.radius = spheres_left_out ? NULL : view.radius;
    const plot_chart_spec spec = {.script = "rows",
                                  .title = run->classes ? "Rows by class"
                                           : run->units ? "Rows by unit"
                                                        : "Rows",
                                  .caption = describe(report, &view, spheres_left_out),
                                  .width = PLOT_FULL_WIDTH,
                                  .height = run->columns == 1 ? PLOT_HEIGHT : PLOT_HEIGHT * 3 / 2};
    plot_chart *chart = plot_add_chart(report, &spec);
    add_axes(chart, &view);
    plot_data(chart, "rows");
    for (size_t i = 0; i < run->sample.count; i++)
        PLOT_ROW(chart, view.places[i][0], view.places[i][1], group_of_row(&run->sample, i));
    add_prototypes(chart, &view);
    add_class_names(chart, &view);
    return ESF_OK;
}
