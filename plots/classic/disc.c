#include "plots/classic/disc.h"

#include <math.h>

static void add_outlines(plot_chart *chart, const esf_scene *scene, esf_shape wanted) {
    for (size_t i = 0; scene && i < scene->class_count; i++) {
        const esf_scene_class *shape = &scene->classes[i];
        const bool circle = shape->shape == ESF_CIRCLE;
        if (shape->shape == wanted)
            PLOT_ROW(chart, shape->x, shape->y, circle ? shape->radius : shape->width / 2,
                     circle ? shape->radius : shape->height / 2);
    }
}

plot_chart *plot_add_disc(plot_report *report, plot_chart_spec spec, const esf_scene *scene,
                          const plot_disc_axis *axes, size_t moments) {
    static const plot_disc_axis own_axes[] = {{"x", 0, 1}, {"y", 0, 1}};
    const bool bare = !axes && spec.image == PLOT_GIF; /* a film has few pixels to spare */
    axes = axes ? axes : own_axes;
    spec.script = "disc";
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_number(chart, "moments", (double)moments);
    plot_text(chart, "x_name", axes[0].name);
    plot_number(chart, "x_origin", axes[0].origin);
    plot_number(chart, "x_stretch", axes[0].stretch);
    plot_text(chart, "y_name", axes[1].name);
    plot_number(chart, "y_origin", axes[1].origin);
    plot_number(chart, "y_stretch", axes[1].stretch);
    plot_number(chart, "bare", bare);
    plot_number(chart, "classes", scene ? (double)scene->class_count : 0);
    plot_data(chart, "centres");
    for (size_t i = 0; scene && i < scene->class_count; i++)
        PLOT_ROW(chart, scene->classes[i].x, scene->classes[i].y);
    plot_data(chart, "circles");
    add_outlines(chart, scene, ESF_CIRCLE);
    plot_data(chart, "rectangles");
    add_outlines(chart, scene, ESF_RECTANGLE);
    plot_data(chart, "moments");
    return chart;
}

/* One `index` of the data block. Its last row is blank, since gnuplot would not count it if empty.
 */
static void add_marks(plot_chart *chart, const plot_mark *marks, size_t count) {
    for (size_t i = 0; marks && i < count; i++)
        PLOT_ROW(chart, marks[i].x, marks[i].y, marks[i].radius, marks[i].colour);
    PLOT_ROW(chart, NAN, NAN, 0, 0);
    plot_gap(chart);
    plot_gap(chart);
}

void plot_disc_moment(plot_chart *chart, const plot_moment *moment) {
    add_marks(chart, moment->rows, moment->row_count);
    add_marks(chart, moment->spheres, moment->sphere_count);
    add_marks(chart, moment->winner, 1);
    add_marks(chart, moment->newest_row, 1);
    PLOT_ROW(chart, (double)moment->iteration, (double)moment->sphere_count,
             (double)moment->classes);
    plot_gap(chart);
    plot_gap(chart);
}
