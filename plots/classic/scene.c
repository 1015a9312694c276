#include "plots/classic/scene.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

enum {
    SHOWN_ROWS = 3000,
    PIXELS = 580
};

void plot_mark_rows(const float *rows, const int32_t *class_of_row, size_t count,
                    plot_mark *marks) {
    for (size_t i = 0; i < count; i++)
        marks[i] = (plot_mark){.x = rows[2 * i], .y = rows[2 * i + 1], .colour = class_of_row[i]};
}

static void add_classes(plot_report *report, const esf_scene *scene) {
    plot_add_table(report, "Classes", "Rows are uniform within a class.", 6);
    PLOT_CELLS(report, "Class", "Shape", "x", "y", "Size", "Probability");
    for (size_t i = 0; i < scene->class_count; i++) {
        const esf_scene_class *shape = &scene->classes[i];
        const bool circle = shape->shape == ESF_CIRCLE;
        PLOT_CELLS(report, plot_count(report, i + 1), circle ? "circle" : "rectangle",
                   plot_quantity(report, shape->x), plot_quantity(report, shape->y),
                   circle ? plot_format(report, "radius %g", shape->radius)
                          : plot_format(report, "%g high, %g wide", shape->height, shape->width),
                   plot_quantity(report, shape->probability));
    }
}

esf_status plot_add_scene(plot_report *report, const esf_scene *scene, uint64_t seed) {
    const size_t count = esf_min(scene->rows, SHOWN_ROWS);
    float rows[2 * SHOWN_ROWS];
    int32_t class_of_row[SHOWN_ROWS];
    plot_mark marks[SHOWN_ROWS];
    ESF_TRY(esf_scene_sample(scene, seed, 0, count, rows, class_of_row));
    plot_mark_rows(rows, class_of_row, count, marks);
    plot_add_figure(report, "Classes", plot_count(report, scene->class_count));
    plot_add_figure(report, "Rows", plot_count(report, scene->rows));
    const plot_chart_spec spec = {
        .file = "scene",
        .title = "The scene",
        .caption =
            plot_format(report, "The first %s rows, in the unit disc.", plot_count(report, count)),
        .width = PIXELS,
        .height = PIXELS,
        .image = PLOT_PNG};
    plot_disc_moment(plot_add_disc(report, spec, scene, NULL, 1),
                     &(plot_moment){.rows = marks, .row_count = count});
    add_classes(report, scene);
    return ESF_OK;
}
