/* The panel beside a training run: counts, curves and events. */
#include "cli/sim/views.h"
#include "core/base/numbers.h"

#include <inttypes.h>
#include <math.h>

enum {
    VALUE_COLUMN = 18,
    AXIS_COLUMNS = 2,
    LEAST_EVENTS = 3,
    LEAST_DOUBLINGS = 12, /* along the time axis */
    /* Below the counts: two headings, a blank line, the totals, and the key to the symbols. */
    OTHER_LINES = 5,
    MOST_CURVE_LINES = 9
};

static void write_name(sim_pen *pen, const char *name) {
    sim_write(pen, SIM_NORMAL, "%s", name);
    sim_tab(pen, VALUE_COLUMN);
}

static void write_counts(const sim_state *sim, sim_pen *pen) {
    const esf_classic_state *state = sim->run->state;
    sim_write(pen, SIM_STRONG, "Training ");
    sim_write(pen, sim->running ? SIM_NORMAL : SIM_WARNING, sim->running ? "running" : "stopped");
    sim_tab(pen, VALUE_COLUMN);
    sim_write(pen, SIM_NORMAL, "%u row%s/s", sim_speed(sim), sim_speed(sim) == 1 ? "" : "s");
    sim_next_line(pen);
    sim_next_line(pen);
    write_name(pen, "Iteration");
    sim_write(pen, SIM_STRONG, "%" PRIu64, state->iteration);
    sim_next_line(pen);
    write_name(pen, "Neurons, layer 1");
    sim_write(pen, SIM_STRONG, "%zu", state->neuron_count);
    sim_next_line(pen);
    write_name(pen, "Classes, OR layer");
    sim_write(pen, SIM_STRONG, "%zu", state->classes);
    if (state->classes_found > state->classes)
        sim_write(pen, SIM_WARNING, " of %zu found", state->classes_found);
    sim_next_line(pen);
    write_name(pen, "Distance D");
    sim_write(pen, SIM_STRONG, "%.2f", sim->parameters.distance);
    sim_next_line(pen);
    write_name(pen, "Winner");
    if (state->winner != SIZE_MAX)
        sim_write(pen, sim_class_style(sim->run->spheres[state->winner].colour),
                  "neuron %" PRIu64 "%s", state->neurons[state->winner].number + 1,
                  state->born ? ", new" : "");
    sim_next_line(pen);
}

/* The mean of the history's points under one column of dots; NaN if there were no wins. */
static double curve_mean(const sim_history *history, sim_curve curve, size_t first, size_t end) {
    double sum = 0;
    uint64_t count = 0;
    for (size_t point = first; point < end; point++) {
        sum += history->sums[point][curve];
        count += history->counts[point];
    }
    return count ? sum / (double)count : NAN;
}

static void plot_curve(const sim_history *history, sim_curve curve, sim_canvas *canvas) {
    const sim_ink axis = {SIM_GUIDE, ESF_NO_CLASS, 0};
    const sim_ink ink = {SIM_SPHERE, (int32_t)curve, '*'};
    sim_canvas_line(canvas, -1, -1, -1, 1, axis);
    sim_canvas_line(canvas, -1, -1, 1, -1, axis);
    const size_t dots = (size_t)canvas->columns * SIM_DOTS_ACROSS;
    const size_t points = esf_max(history->points, LEAST_DOUBLINGS * SIM_POINTS_PER_DOUBLING);
    double last_x = NAN, last_y = NAN;
    for (size_t dot = 0; dot < dots; dot++) {
        const double mean =
            curve_mean(history, curve, dot * points / dots, (dot + 1) * points / dots);
        if (isnan(mean))
            continue;
        const double x = 2 * (double)dot / (double)(dots - 1) - 1;
        const double y = 2 * fmin(mean, 1) - 1;
        sim_canvas_dot(canvas, x, y, ink);
        sim_canvas_line(canvas, last_x, last_y, x, y, ink);
        last_x = x;
        last_y = y;
    }
}

static void write_curve(const sim_run *run, sim_curve curve, int lines, sim_pen *pen,
                        sim_canvas *canvas) {
    const size_t winner = run->state->winner;
    write_name(pen, curve == SIM_STEP_CURVE ? "Step" : "Radius");
    if (winner != SIZE_MAX)
        sim_write(pen, sim_class_style((int32_t)curve), "%.3f",
                  curve == SIM_STEP_CURVE ? run->state->step : run->spheres[winner].radius);
    static const char axis[] = "log time";
    sim_tab(pen, pen->width - (int)sizeof axis);
    sim_write(pen, SIM_FAINT, "%s", axis);
    sim_next_line(pen);
    sim_pen scale = *pen;
    sim_write(&scale, SIM_FAINT, "1");
    scale.line += lines - 1;
    scale.column = 0;
    sim_write(&scale, SIM_FAINT, "0");
    sim_canvas_clear(canvas, pen->width - AXIS_COLUMNS, lines);
    plot_curve(&run->history, curve, canvas);
    sim_tab(pen, AXIS_COLUMNS);
    sim_write_canvas(pen, canvas);
}

static void write_events(const sim_run *run, sim_pen *pen) {
    sim_write(pen, SIM_NORMAL, "Births ");
    sim_write(pen, SIM_STRONG, "%" PRIu64, run->state->births);
    sim_tab(pen, VALUE_COLUMN);
    sim_write(pen, SIM_NORMAL, "Pruned ");
    sim_write(pen, SIM_STRONG, "%" PRIu64, run->state->prunings);
    sim_next_line(pen);
    for (const sim_event *event = run->events; event < run->events + run->event_count; event++) {
        const sim_style style = event == run->events ? SIM_NORMAL : SIM_FAINT;
        sim_write(pen, style, "%6" PRIu64 "  ", event->iteration);
        if (event->pruned)
            sim_write(pen, style, "%" PRIu64 " neuron%s pruned", event->pruned,
                      event->pruned == 1 ? "" : "s");
        else
            sim_write(pen, style, "neuron %" PRIu64 " born", event->born + 1);
        sim_next_line(pen);
    }
}

static void write_symbols(sim_pen *pen) {
    sim_write_symbol(pen, (sim_ink){SIM_CENTRE, ESF_NO_CLASS, '1'});
    sim_write(pen, SIM_FAINT, " centre  ");
    sim_write_symbol(pen, (sim_ink){SIM_WINNER, ESF_NO_CLASS, '@'});
    sim_write(pen, SIM_FAINT, " winner  ");
    sim_write_symbol(pen, (sim_ink){SIM_NEWEST_ROW, ESF_NO_CLASS, 'x'});
    sim_write(pen, SIM_FAINT, " newest row");
}

void sim_draw_training_panel(const sim_state *sim, sim_pen *pen, sim_canvas *canvas) {
    sim_pen foot = *pen;
    foot.line = pen->end_line - 1;
    write_symbols(&foot);
    write_counts(sim, pen);
    const int free_lines = pen->end_line - pen->line - OTHER_LINES - LEAST_EVENTS;
    const int curve_lines = (int)fmax(fmin(free_lines / 2.0, MOST_CURVE_LINES), 2);
    pen->end_line--;
    sim_next_line(pen);
    for (sim_curve curve = 0; curve < SIM_CURVES; curve++)
        write_curve(sim->run, curve, curve_lines, pen, canvas);
    write_events(sim->run, pen);
}
