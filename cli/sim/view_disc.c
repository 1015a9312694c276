/* The disc: a scene's outlines, rows, and spheres. */
#include "cli/sim/views.h"
#include "core/base/numbers.h"

#include <stdio.h>

enum {
    /* More rows would merge into solid patches, and hide the spheres. */
    DOTS_PER_TRAINING_ROW = 24,
    DOTS_PER_PREVIEW_ROW = 12
};

/* Stands for a class where colour cannot. */
static char class_letter(int32_t colour) {
    static const char letters[] = "1234567890ABCDEFGHIJKLMNPQRSTUVWYZ";
    return letters[(size_t)colour % (sizeof letters - 1)];
}

static void draw_shape(sim_canvas *canvas, const esf_scene_class *shape, sim_ink ink) {
    if (shape->shape == ESF_CIRCLE) {
        sim_canvas_circle(canvas, shape->x, shape->y, shape->radius, ink);
        return;
    }
    const double left = shape->x - shape->width / 2, right = shape->x + shape->width / 2;
    const double bottom = shape->y - shape->height / 2, top = shape->y + shape->height / 2;
    sim_canvas_line(canvas, left, bottom, left, top, ink);
    sim_canvas_line(canvas, right, bottom, right, top, ink);
    sim_canvas_line(canvas, left, top, right, top, ink);
    sim_canvas_line(canvas, left, bottom, right, bottom, ink);
}

static void draw_scene(sim_canvas *canvas, const esf_scene *scene) {
    for (int32_t index = 0; index < (int32_t)scene->class_count; index++) {
        const esf_scene_class *shape = &scene->classes[index];
        draw_shape(canvas, shape, (sim_ink){SIM_OUTLINE, index, 0});
        char number[SIM_LABEL_BYTES];
        snprintf(number, sizeof number, "%d", index + 1);
        sim_canvas_text(canvas, shape->x, shape->y, number, (sim_ink){SIM_LABEL, index, 0});
    }
}

static void draw_rows(sim_canvas *canvas, const plot_mark *rows, size_t count, sim_layer layer) {
    for (const plot_mark *row = rows; row < rows + count; row++)
        sim_canvas_dot(canvas, row->x, row->y, (sim_ink){layer, row->colour, '.'});
}

static void draw_moment(sim_canvas *canvas, const plot_moment *moment) {
    draw_rows(canvas, moment->rows, moment->row_count, SIM_ROWS);
    for (size_t i = 0; i < moment->sphere_count; i++) {
        const plot_mark *sphere = &moment->spheres[i];
        const sim_layer layer = sphere == moment->winner ? SIM_WINNER_SPHERE : SIM_SPHERE;
        sim_canvas_circle(canvas, sphere->x, sphere->y, sphere->radius,
                          (sim_ink){layer, sphere->colour, 0});
        sim_canvas_dot(canvas, sphere->x, sphere->y,
                       (sim_ink){SIM_CENTRE, sphere->colour, class_letter(sphere->colour)});
    }
    if (moment->newest_row)
        sim_canvas_dot(canvas, moment->newest_row->x, moment->newest_row->y,
                       (sim_ink){SIM_NEWEST_ROW, ESF_NO_CLASS, 'x'});
    if (moment->winner)
        sim_canvas_dot(canvas, moment->winner->x, moment->winner->y,
                       (sim_ink){SIM_WINNER, ESF_NO_CLASS, '@'});
}

void sim_draw_disc(const sim_state *sim, sim_canvas *canvas) {
    const size_t dots = (size_t)(canvas->columns * canvas->lines) * SIM_DOTS_ACROSS * SIM_DOTS_DOWN;
    if (sim->zoomed && sim->screen == SIM_TRAINING) {
        const plot_mark view = sim_source_close_up(&sim->source);
        canvas->x = view.x;
        canvas->y = view.y;
        canvas->reach = view.radius;
    }
    sim_canvas_circle(canvas, 0, 0, 1, (sim_ink){SIM_GUIDE, ESF_NO_CLASS, '.'});
    if (sim->draft.shown) {
        draw_scene(canvas, &sim->draft.scene);
    } else if (sim->screen == SIM_TRAINING || (sim->run && sim->screen != SIM_VISUAL)) {
        const plot_moment moment = sim_run_moment(sim->run, dots / DOTS_PER_TRAINING_ROW);
        draw_moment(canvas, &moment);
    } else {
        if (sim->source.preview && (sim->screen == SIM_VISUAL || !sim_scene(sim)))
            draw_rows(canvas, sim->source.preview,
                      esf_min(sim->source.preview_count, dots / DOTS_PER_PREVIEW_ROW), SIM_OUTLINE);
        draw_scene(canvas, &sim->scene);
    }
}
