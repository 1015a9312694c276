#include "cli/sim/canvas.h"

#include <math.h>
#include <string.h>

/* Nothing farther out than this can cross the canvas in a way worth seeing. */
static const double FARTHEST = 8;

void sim_canvas_clear(sim_canvas *canvas, int columns, int lines) {
    canvas->columns = columns < SIM_MOST_CANVAS_COLUMNS ? columns : SIM_MOST_CANVAS_COLUMNS;
    canvas->lines = lines < SIM_MOST_CANVAS_LINES ? lines : SIM_MOST_CANVAS_LINES;
    canvas->x = canvas->y = 0;
    canvas->reach = 1;
    memset(canvas->cells, 0, (size_t)(canvas->columns * canvas->lines) * sizeof *canvas->cells);
}

/* Dots in a unit of x, and of y. The last dot is left over, so that one lies in the middle. */
static double scale_across(const sim_canvas *canvas) {
    return (canvas->columns * SIM_DOTS_ACROSS - 2) / 2.0 / canvas->reach;
}

static double scale_down(const sim_canvas *canvas) {
    return (canvas->lines * SIM_DOTS_DOWN - 2) / 2.0 / canvas->reach;
}

void sim_canvas_dot(sim_canvas *canvas, double x, double y, sim_ink ink) {
    static const uint8_t bits[SIM_DOTS_DOWN][SIM_DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const double across = round((canvas->reach + x - canvas->x) * scale_across(canvas));
    const double down = round((canvas->reach - y + canvas->y) * scale_down(canvas));
    if (!(across >= 0 && across < canvas->columns * SIM_DOTS_ACROSS && down >= 0 &&
          down < canvas->lines * SIM_DOTS_DOWN))
        return;
    sim_cell *cell =
        &canvas->cells[(int)down / SIM_DOTS_DOWN * canvas->columns + (int)across / SIM_DOTS_ACROSS];
    if (ink.layer < cell->ink.layer)
        return;
    if (ink.layer > cell->ink.layer)
        cell->dots = 0;
    cell->ink = ink;
    cell->dots |= bits[(int)down % SIM_DOTS_DOWN][(int)across % SIM_DOTS_ACROSS];
}

void sim_canvas_text(sim_canvas *canvas, double x, double y, const char *text, sim_ink ink) {
    const double cell_width = SIM_DOTS_ACROSS / scale_across(canvas);
    for (int i = 0; text[i]; i++) {
        ink.letter = text[i];
        sim_canvas_dot(canvas, x + i * cell_width, y, ink);
    }
}

static sim_ink with_stroke(sim_ink ink, double right, double up) {
    if (ink.letter)
        return ink;
    if (fabs(right) > 2 * fabs(up))
        ink.letter = '-';
    else if (fabs(up) > 2 * fabs(right))
        ink.letter = '|';
    else
        ink.letter = (right > 0) == (up > 0) ? '/' : '\\';
    return ink;
}

void sim_canvas_line(sim_canvas *canvas, double x, double y, double to_x, double to_y,
                     sim_ink ink) {
    const double right = (to_x - x) * scale_across(canvas);
    const double up = (to_y - y) * scale_down(canvas);
    if (!(fabs(to_x - x) < FARTHEST && fabs(to_y - y) < FARTHEST))
        return;
    const int steps = (int)ceil(fmax(fmax(fabs(right), fabs(up)), 1));
    for (int step = 0; step <= steps; step++)
        sim_canvas_dot(canvas, x + (to_x - x) * step / steps, y + (to_y - y) * step / steps,
                       with_stroke(ink, right, up));
}

/* Each eighth is drawn a dot at a time along its longer side, which keeps the line one dot thick.
 * The centre is moved to a dot, so that the eighths match. */
void sim_canvas_circle(sim_canvas *canvas, double x, double y, double radius, sim_ink ink) {
    if (!(radius < FARTHEST))
        return;
    const double scale = scale_across(canvas);
    x = canvas->x + round((x - canvas->x) * scale) / scale;
    y = canvas->y + round((y - canvas->y) * scale) / scale;
    for (int step = 0; step <= (int)round(radius * scale * M_SQRT1_2); step++) {
        const double near = step / scale;
        const double far = sqrt(fmax(radius * radius - near * near, 0));
        for (int eighth = 0; eighth < 8; eighth++) {
            const double right = (eighth & 4 ? far : near) * (eighth & 1 ? -1 : 1);
            const double up = (eighth & 4 ? near : far) * (eighth & 2 ? -1 : 1);
            sim_canvas_dot(canvas, x + right, y + up, with_stroke(ink, -up, right));
        }
    }
}
